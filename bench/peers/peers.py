"""Time optlab's peers on the workloads that README.md specifies, one JSON line each."""

# The peers live in an environment of their own, and several have no type stubs.
# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import gzip
import json
import math
import os
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numba
import numpy as np
import optax
import threadpoolctl
import torch
import torch.nn.functional as F
from sklearn import datasets, exceptions, linear_model, neural_network

Array = Any  # a NumPy, JAX or torch array
OPTIONS = argparse.Namespace(in_order=False)  # filled from the command line


class Case(NamedTuple):
    peer: str
    run: Callable[[], Any]  # timed
    loss: Callable[[Any], Any]  # not timed; takes what run returned
    dtype: str = "float64"
    fraction: float = 1.0  # the share of the steps that run takes; times are divided by it


def uniform(seed: int, *shape: int) -> Array:
    """SplitMix64 mapped to [-1, 1), so that any language can make the same numbers."""
    z = np.arange(1, np.prod(shape) + 1, dtype=np.uint64) * 0x9E3779B97F4A7C15 + seed
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB
    return (((z ^ (z >> 31)) >> 11) * 2.0**-52 - 1).reshape(shape)


def regression(rows: int, cols: int) -> tuple[Array, Array]:
    x = uniform(1, rows, cols)
    return x, x @ uniform(2, cols) + 0.1 * uniform(3, rows)


def batches(rows: int, batch: int, steps: int) -> Array:
    """Row indices for each step: reshuffled every epoch, the short last batch dropped."""
    if batch > rows:
        raise SystemExit(f"batch={batch} is more than the {rows} rows")
    rng, used = np.random.default_rng(0), rows // batch * batch
    epochs = [np.arange(used) if OPTIONS.in_order else rng.permutation(rows)[:used]
              for _ in range(-(-steps * batch // used))]
    return np.concatenate(epochs, dtype=np.int32).reshape(-1, batch)[:steps]


def draws(rows: int, *shape: int) -> Array:
    """Row indices drawn with replacement."""
    if OPTIONS.in_order:
        return np.arange(np.prod(shape)).reshape(shape) % rows
    return np.random.default_rng(0).integers(0, rows, shape, np.int32)


def glorot(sizes: list[int], dtype: str = "float64") -> list[Array]:
    """Weights and biases, alternating."""
    ws = [uniform(10 + i, m, n) * (6 / (m + n)) ** 0.5 for i, (m, n) in enumerate(pairwise(sizes))]
    return [p.astype(dtype) for w in ws for p in (w, np.zeros(w.shape[1]))]


def mlp(p: list[Array], x: Array, act: Callable[[Array], Array]) -> Array:
    for w, b in zip(p[:-2:2], p[1:-2:2]):
        x = act(x @ w + b)
    return x @ p[-2] + p[-1]


def squared(out: Array, y: Array) -> Array:
    return 0.5 * ((out - y) ** 2).mean()


def jax_adam(loss: Callable[..., Array], init: Any, x: Array, y: Array, batch: int, steps: int) -> Case:
    # Small models run faster with one flat optimizer state, and tiny ones unrolled too.
    size, data = sum(p.size for p in init), jax.device_put((init, x, y))
    opt = optax.flatten(optax.adam(1e-3)) if size < 10_000 else optax.adam(1e-3)

    @jax.jit
    def train(p: Any, x: Array, y: Array, order: Array) -> Any:
        def step(carry: Any, i: Array) -> Any:
            update, state = opt.update(jax.grad(loss)(carry[0], x[i], y[i]), carry[1])
            return (optax.apply_updates(carry[0], update), state), None
        return jax.lax.scan(step, (p, opt.init(p)), order, unroll=4 if size < 1000 else 1)[0][0]
    return Case("jax", lambda: train(*data, batches(len(x), batch, steps)),
                lambda p: loss(p, *data[1:]), x.dtype.name)


def torch_adam(loss: Callable[..., Array], init: Any, x: Array, y: Array, batch: int, steps: int,
               limit: int = 2000) -> Case:
    tx, ty, taken = torch.from_numpy(x), torch.from_numpy(y), min(steps, limit)

    def train() -> list[Array]:
        p = [torch.tensor(a, requires_grad=True) for a in init]
        opt = torch.optim.Adam(p, 1e-3, fused=True)
        for i in torch.from_numpy(batches(len(x), batch, taken)):
            opt.zero_grad()
            loss(p, tx.index_select(0, i), ty.index_select(0, i)).backward()
            opt.step()
        return [a.detach() for a in p]
    return Case("torch", train, lambda p: loss(p, tx, ty), x.dtype.name, taken / steps)


def classifiers(x: Array, y: Array, hidden: list[int], batch: int, epochs: int) -> Iterator[Case]:
    x, y = x[: len(x) // batch * batch], y[: len(x) // batch * batch].astype(np.int64)
    job = glorot([x.shape[1], *hidden, 10], x.dtype.name), x, y, batch, epochs * (len(x) // batch)
    model = neural_network.MLPClassifier(hidden, alpha=0, batch_size=batch, max_iter=epochs,
                                         n_iter_no_change=epochs, shuffle=not OPTIONS.in_order, random_state=0)
    yield Case("sklearn", lambda: model.fit(x, y),
               lambda m: -np.log(m.predict_proba(x)[np.arange(len(y)), y]).mean(), x.dtype.name)
    entropy = optax.softmax_cross_entropy_with_integer_labels
    yield jax_adam(lambda p, x, y: entropy(mlp(p, x, jax.nn.relu), y).mean(), *job)
    yield torch_adam(lambda p, x, y: F.cross_entropy(mlp(p, x, torch.relu_), y), *job)


@numba.njit(fastmath=True)
def numba_epochs(x: Array, y: Array, order: Array) -> Array:
    w = np.zeros(x.shape[1])
    for i in order:
        r = -y[i]
        for j in range(len(w)):
            r += x[i, j] * w[j]
        for j in range(len(w)):
            w[j] -= 1e-3 * r * x[i, j]
    return w


def incremental(rows: int = 100_000, cols: int = 32, epochs: int = 5) -> Iterator[Case]:
    x, y = regression(rows, cols)
    data = jax.device_put((x, y))

    @jax.jit
    def train(x: Array, y: Array, order: Array) -> Array:
        return jax.lax.scan(lambda w, i: (w - 1e-3 * (x[i] @ w - y[i]) * x[i], None),
                            jnp.zeros(cols), order, unroll=4)[0]
    model = linear_model.SGDRegressor(penalty=None, fit_intercept=False, learning_rate="constant",
                                      eta0=1e-3, max_iter=epochs, tol=None, shuffle=not OPTIONS.in_order,
                                      random_state=0)
    runs = {"sklearn": lambda: model.fit(x, y).coef_,
            "jax": lambda: train(*data, batches(rows, 1, rows * epochs).ravel()),
            "numba": lambda: numba_epochs(x, y, batches(rows, 1, rows * epochs).ravel())}
    for peer, run in runs.items():
        yield Case(peer, run, lambda w: squared(x @ np.asarray(w), y))


def batch_logistic(rows: int = 50_000, cols: int = 100, steps: int = 100) -> Iterator[Case]:
    x, score = regression(rows, cols)
    y = (score > 0).astype(float)
    data, tx, ty = jax.device_put((x, y)), torch.from_numpy(x), torch.from_numpy(y)

    def descend(x: Array, y: Array, w: Array, sigmoid: Callable[[Array], Array]) -> Array:
        for _ in range(steps):
            w = w - (sigmoid(x @ w) - y) @ x / rows
        return w

    @jax.jit
    def train(x: Array, y: Array) -> Array:
        return jax.lax.fori_loop(0, steps, lambda _, w: w - (jax.nn.sigmoid(x @ w) - y) @ x / rows, jnp.zeros(cols))
    runs = {"numpy": lambda: descend(x, y, np.zeros(cols), lambda z: 1 / (1 + np.exp(-z))),
            "jax": lambda: train(*data),
            "torch": lambda: descend(tx, ty, tx.new_zeros(cols), torch.sigmoid_)}
    for peer, run in runs.items():
        yield Case(peer, run, lambda w: np.logaddexp(0, (1 - 2 * y) * (x @ np.asarray(w))).mean())


def small_net(rows: int = 256, hidden: int = 32, batch: int = 16, steps: int = 20_000) -> Iterator[Case]:
    x = uniform(1, rows, 1)
    job = glorot([1, hidden, 1]), x, np.sin(3 * x), batch, steps
    yield jax_adam(lambda p, x, y: squared(mlp(p, x, jnp.tanh), y), *job)
    yield torch_adam(lambda p, x, y: squared(mlp(p, x, torch.tanh), y), *job)


def digits_net(hidden: int = 64, batch: int = 32, epochs: int = 30) -> Iterator[Case]:
    x, y = datasets.load_digits(return_X_y=True)
    yield from classifiers(x / 16, y, [hidden, hidden], batch, epochs)


def fashion_net(folder: Path, hidden: int = 128, batch: int = 128, epochs: int = 1) -> Iterator[Case]:
    x, y = (np.frombuffer(gzip.decompress((folder / f"train-{name}-ubyte.gz").read_bytes()), np.uint8, offset=skip)
            for name, skip in (("images-idx3", 16), ("labels-idx1", 8)))
    for dtype in ("float64", "float32"):
        yield from classifiers(x.reshape(-1, 784).astype(dtype) / 255, y, [hidden], batch, epochs)


def sweep(rows: int = 1000, cols: int = 16, batch: int = 8, steps: int = 5000, rates: int = 16,
          seeds: int = 16) -> Iterator[Case]:
    x, y = regression(rows, cols)
    data = jax.device_put((x, y, np.geomspace(1e-4, 1e-1, rates)))

    @jax.jit
    def train(x: Array, y: Array, lrs: Array, orders: Array) -> Array:
        def one(lr: Array, order: Array) -> Array:
            def step(carry: Any, i: Array) -> Any:
                v = 0.9 * carry[1] + (x[i] @ carry[0] - y[i]) @ x[i] / batch
                return (carry[0] - lr * v, v), None
            return jax.lax.scan(step, (jnp.zeros(cols), jnp.zeros(cols)), order)[0][0]
        return jax.vmap(jax.vmap(one, (0, None)), (None, 0))(lrs, orders)
    yield Case("jax", lambda: train(*data, draws(rows, seeds, steps, batch)), lambda w: squared(np.asarray(w) @ x.T, y))


def landscape(rows: int = 256, hidden: int = 16, grid: int = 101) -> Iterator[Case]:
    x, centre = uniform(1, rows, 2), glorot([2, hidden, 1])
    u, v = ([uniform(seed + i, *p.shape) for i, p in enumerate(centre)] for seed in (20, 30))
    data = jax.device_put((centre, u, v, x, np.sin(3 * x[:, :1]) * x[:, 1:], np.linspace(-1, 1, grid)))

    def plane(outer: Callable[..., Array], centre: Any, u: Any, v: Any, x: Array, y: Array, axis: Array) -> Array:
        def at(a: Array, b: Array) -> Array:
            return squared(mlp([c + a * s + b * t for c, s, t in zip(centre, u, v)], x, jnp.tanh), y)
        return outer(lambda a: jax.vmap(at, (None, 0))(a, axis), axis)
    compiled = jax.jit(plane, static_argnums=0)
    yield Case("jax", partial(compiled, lambda f, a: jax.vmap(f)(a), *data), np.mean)
    yield Case("jax-by-row", partial(compiled, jax.lax.map, *data), np.mean)


def lstm(rows: int = 1024, cols: int = 8, hidden: int = 32, length: int = 50, batch: int = 32,
         steps: int = 200) -> Iterator[Case]:
    x = uniform(1, rows, length, cols)
    shapes = [(4 * hidden, cols), (4 * hidden, hidden), (4 * hidden,), (hidden,)]
    init = [uniform(10 + i, *shape) / hidden**0.5 for i, shape in enumerate(shapes)]

    def jax_loss(p: list[Array], x: Array, y: Array) -> Array:
        def cell(carry: Any, z: Array) -> Any:
            i, f, g, o = jnp.split(z + carry[0] @ p[1].T, 4, axis=1)
            c = jax.nn.sigmoid(f) * carry[1] + jax.nn.sigmoid(i) * jnp.tanh(g)
            return (jax.nn.sigmoid(o) * jnp.tanh(c), c), None
        zero = jnp.zeros((len(x), hidden))
        return squared(jax.lax.scan(cell, (zero, zero), x.swapaxes(0, 1) @ p[0].T + p[2])[0][0] @ p[3], y)

    def torch_loss(p: list[Array], x: Array, y: Array) -> Array:
        zero = x.new_zeros(1, len(x), hidden)  # torch.lstm is the kernel behind nn.LSTM
        h = torch.lstm(x, (zero, zero), [*p[:3], torch.zeros_like(p[2])], True, 1, 0.0, True, False, True)[1]
        return squared(h[0] @ p[3], y)
    job = init, x, x[:, -5:, 0].sum(axis=1), batch, steps
    yield jax_adam(jax_loss, *job)
    yield torch_adam(torch_loss, *job)


WORKLOADS: dict[str, Callable[..., Iterator[Case]]] = {
    f.__name__.replace("_", "-"): f
    for f in (incremental, batch_logistic, small_net, digits_net, fashion_net, sweep, landscape, lstm)}


def measure(case: Case, repeat: int) -> dict[str, Any]:
    times, cpu = [], []
    for _ in range(1 + repeat):
        start, start_cpu = time.perf_counter(), time.process_time()
        result = jax.block_until_ready(case.run())
        times.append(time.perf_counter() - start)
        cpu.append(time.process_time() - start_cpu)
    first, warm = times[0], times[1:]
    best, median = min(warm) / case.fraction, statistics.median(warm) / case.fraction
    startup = max(first - min(warm), 0)
    seconds = {"min_s": best, "median_s": median, "cpu_s": min(cpu[1:]) / case.fraction,
               "first_s": best + startup if case.fraction < 1 else first, "startup_s": startup}
    loss = float(case.loss(result))
    return {"peer": case.peer, "dtype": case.dtype, **{k: round(s, 5) for k, s in seconds.items()},
            "loss": loss if math.isfinite(loss) else None, "extrapolated": case.fraction < 1, "repeat": repeat}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=list(WORKLOADS), help="workloads to run")
    parser.add_argument("--peer", nargs="+", help="peers to run (default: all)")
    parser.add_argument("--repeat", type=int, default=3, help="warm runs after the first call")
    parser.add_argument("--shape", nargs="+", default=[], metavar="NAME=N", help="sizes to override, e.g. hidden=50")
    parser.add_argument("--threads", type=int, default=0, help="threads to use (default: each peer's own choice)")
    parser.add_argument("--fashion", type=Path, default=Path("/usr/share/datasets/fashion-mnist"), help="data folder")
    parser.add_argument("--in-order", action="store_true", help="no shuffling: compare losses, not times")
    args = parser.parse_args(namespace=OPTIONS)
    if args.repeat < 1 or args.threads < 0:
        parser.error("--repeat must be at least 1, and --threads not negative")
    shape = {}
    for name, _, size in (item.partition("=") for item in args.shape):
        if not size.isdecimal() or int(size) < 1:
            parser.error(f"--shape {name}: want NAME=N with N a positive integer")
        if lacking := [w for w in args.only if WORKLOADS[w].__annotations__.get(name) is not int]:
            parser.error(f"--shape {name}: not a size of {', '.join(lacking)}; choose workloads with --only")
        shape[name] = int(size)
    if args.threads:
        if hasattr(os, "sched_setaffinity"):  # JAX sizes its thread pool by the cores that it may use
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.threads])
        torch.set_num_threads(args.threads)
        threadpoolctl.threadpool_limits(args.threads)
    jax.config.update("jax_enable_x64", True)
    warnings.simplefilter("ignore", exceptions.ConvergenceWarning)
    for name in args.only:
        for case in WORKLOADS[name](*([args.fashion] if name == "fashion-net" else []), **shape):
            if not args.peer or case.peer in args.peer:
                row = {"workload": name, **measure(case, args.repeat), "shape": shape, "threads": args.threads}
                print(json.dumps(row | {"in_order": args.in_order}), flush=True)


if __name__ == "__main__":
    main()
