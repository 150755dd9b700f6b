"""The MkDocs plugin: a thin adapter that adds the site's files to a MkDocs build."""

import os
from pathlib import Path
from typing import Literal

from mkdocs import utils
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page as MkDocsPage

from rulekb.pipeline import assemble
from rulekb.project.globs import OUTPUT_MARKER
from rulekb.project.opening import open_project
from rulekb_ingest.files.writing import refuse_links
from rulekb_ingest.model.errors import InputError

from .hosting.output import write_marker
from .pages.site import Site
from .pages.templating import Page
from .writers import addresses


class RulekbConfig(base.Config):  # type: ignore[no-untyped-call]
    project = config_options.Type(str, default=".")
    sources = config_options.Optional(config_options.Type(str))
    allow = config_options.ListOfItems(config_options.Type(str), default=[])
    folder = config_options.Type(str, default="")


class RulekbPlugin(BasePlugin[RulekbConfig]):  # type: ignore[no-untyped-call]
    """With `folder`, the rules live beside a site's own pages. Without, they are the site, and frame its pages."""

    _serving = False

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._serving = command == "serve"

    def on_config(self, config: MkDocsConfig) -> None:
        """Loads before MkDocs empties the output folder, so that bad input leaves the last site whole."""
        here = Path(config.config_file_path or ".").parent
        project, sources = here / self.config.project, self.config.sources
        if ".." in Path(self.config.folder).parts or Path(self.config.folder).is_absolute():
            raise PluginError('rulekb: "folder" must be a path inside the site.')
        try:
            self._project = open_project(
                project if (project / "rulekb.toml").exists() else self.config.project,
                here / sources if sources else None,
                [here / path for path in self.config.allow],
            ).with_cache()
            self._kb = assemble(self._project)
        except InputError as error:
            raise PluginError(f"rulekb: {error}") from None
        if not self.config.folder:
            config.use_directory_urls = False
            config.theme.static_templates.clear()

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        self._written: list[tuple[str, bytes]] = []
        if self.config.folder:
            self._site = Site(self._kb, is_preview=self._serving, with_404=False)
        else:
            if any(file.dest_uri == addresses.HOME for file in files):
                raise PluginError(
                    'rulekb: this site has a home page of its own. Set the plugin\'s "folder", such as "rules".'
                )
            files = Files([file for file in files if file.src_dir == config.docs_dir])
            titles = [(file.dest_uri, _title(file)) for file in files.documentation_pages()]
            has_404 = any(file.dest_uri == addresses.NOT_FOUND for file in files)
            self._site = Site(self._kb, self._serving, titles, with_404=not has_404)
            self._written = [(file.dest_uri, file.content_bytes) for file in files if not file.is_documentation_page()]
        # Stand-ins, so that MkDocs accepts links to these pages. They are written after the build.
        own = {file.dest_uri: file for file in files}
        for path in (Path(self.config.folder, path).as_posix() for path in self._site.paths()):
            if path not in own:
                files.append(File.generated(config, path, content=""))
            elif own[path].src_dir == config.docs_dir:
                raise PluginError(
                    f"rulekb: your {own[path].src_uri} would be replaced by the page {path}. "
                    'Rename it, or set another "folder" for the plugin.'
                )
        return files

    def on_post_page(self, output: str, /, *, page: MkDocsPage, config: MkDocsConfig) -> str:
        if self.config.folder:
            return output
        body = f'<div class="rk-prose">{page.content}</div>'
        framed = "".join(self._site.layout.wrap(Page(page.file.dest_uri, str(page.title), body)))
        self._written.append((page.file.dest_uri, framed.encode()))
        return framed

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        top = Path(config.site_dir, self.config.folder)
        paths = []
        try:
            inside = (Path(self.config.folder, path).as_posix() for path in (OUTPUT_MARKER, *self._site.paths()))
            refuse_links(Path(config.site_dir), inside)
            for path, content in self._site.files(self._written):
                utils.write_file(content, os.fspath(top / path))
                paths.append(path)
        except InputError as error:
            raise PluginError(f"rulekb: {error}") from None
        write_marker(top, paths)

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: object) -> None:
        for folder, is_recursive in self._project.folders().items():
            server.watch(str(folder), recursive=is_recursive)


def _title(file: File) -> str:
    return next((line[2:].strip() for line in file.content_string.splitlines() if line.startswith("# ")), file.name)
