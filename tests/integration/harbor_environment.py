"""An environment for Harbor that builds each task's own Dockerfiles, and runs them with no network."""

import shutil

from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities
from images import Container, build


class Buildah(BaseEnvironment):
    @staticmethod
    def type():
        return "buildah"

    @property
    def capabilities(self):
        return EnvironmentCapabilities(disable_internet=True)

    def _validate_definition(self):
        assert self.task_env_config.docker_image or (self.environment_dir / "Dockerfile").is_file()
        assert self.network_policy.network_mode == "no-network"

    async def start(self, force_build):
        self.container = Container(self.task_env_config.docker_image or build(self.environment_dir))
        for name in ("agent", "verifier", "artifacts"):
            self._inside(f"/logs/{name}").mkdir(parents=True)
        await self._upload_environment_dir_after_start()

    async def stop(self, delete):
        self.container.remove()

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        done = self.container.run("bash", "-c", command, cwd=cwd, env=self._merge_env(env))
        return ExecResult(stdout=done.stdout, stderr=done.stderr, return_code=done.returncode)

    async def upload_file(self, source_path, target_path):
        shutil.copy(source_path, self._inside(target_path))

    async def upload_dir(self, source_dir, target_dir):
        shutil.copytree(source_dir, self._inside(target_dir), dirs_exist_ok=True)

    async def download_file(self, source_path, target_path):
        shutil.copy(self._inside(source_path), target_path)

    async def download_dir(self, source_dir, target_dir):
        shutil.copytree(self._inside(source_dir), target_dir, dirs_exist_ok=True)

    def _inside(self, path):
        return self.container.root / str(path).lstrip("/")
