# optlab for `docker run`, Binder and JupyterHub. See docs/classroom.md.
FROM quay.io/jupyter/base-notebook:2025-12-31
COPY --from=golang:1.26.8 /usr/local/go /usr/local/go

# Nothing is installed in the home folder, which a student's volume may hide.
ENV PATH=/usr/local/go/bin:$PATH GOBIN=$CONDA_DIR/bin GOPATH=$CONDA_DIR/go GOCACHE=$CONDA_DIR/go/cache OPTLAB_CACHE=$CONDA_DIR/optlab

# Each start copies in the notebooks that the student lacks.
USER root
RUN echo '[ "$(id -u)" = 0 ] || optlab lab --copy-only "$HOME/optlab-work" || true' >/usr/local/bin/before-notebook.d/20-optlab.sh
USER $NB_UID

RUN mamba install --yes --override-channels --channel conda-forge nbgrader=0.9.5 && mamba clean --all --yes
COPY --chown=$NB_UID:$NB_GID . /opt/optlab
RUN go install -C /opt/optlab ./cmd/optlab && optlab setup && optlab setup --prefix "$CONDA_DIR"
