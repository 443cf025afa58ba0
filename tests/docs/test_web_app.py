from pathlib import Path

from evenhand.web.site import Site
from evenhand.workflows.project.settings import load_settings
from tests.support.manual import blocks


def test_a_browser_is_offered_the_judges_and_agents_of_the_settings(workspace):
    (settings,) = blocks("docs/web-app.md", "toml")
    Path("evenhand.toml").write_text(settings, "utf-8")
    site = Site(store=workspace, settings=load_settings())
    assert site.judges == ["azure:judge-prod", "azure:judge-large", "ollama:qwen3", "local"]
    assert list(site.agents) == ["support"]
