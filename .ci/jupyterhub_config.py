"""A hub for tests: loopback only, Unix accounts, and a password made for the run."""

import os

from traitlets.config import get_config

students = set(os.environ["OPTLAB_HUB_STUDENTS"].split())
secret = os.environ["OPTLAB_HUB_SECRET"]

c = get_config()
c.JupyterHub.bind_url = os.environ["OPTLAB_HUB_URL"]
c.JupyterHub.hub_bind_url = "http://127.0.0.1:18881"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:18882"
c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = secret
c.Authenticator.allowed_users = students
c.Spawner.http_timeout = 120
c.Spawner.args = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
c.Spawner.args += ["--KernelManager.transport=ipc"]
# A socket's path is limited to about 100 characters, and these home folders are long.
c.Spawner.environment = {"JUPYTER_RUNTIME_DIR": lambda s: os.path.expanduser(f"~{s.user.name}/.run")}
c.JupyterHub.services = [{"name": "measure", "api_token": secret}]
c.JupyterHub.load_roles = [
    {"name": "measure", "services": ["measure"], "scopes": ["servers", "access:servers"]}
]
