"""Sphinx's settings. Neither the build nor the built pages use the network."""

import os
import sys
from importlib.metadata import version as installed_version
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
os.environ["TQDM_DISABLE"] = "1"  # keeps progress bars out of the examples' output

project = "tnviz"
release = installed_version("tnviz")

extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "numpydoc",
    "sphinx_gallery.gen_gallery",
    "extensions.api_pages",
    "extensions.gallery",
    "extensions.link_parameters",
    "extensions.mathml",
    "extensions.sidebar",
]
# sphinx-gallery reads gallery/ and writes its pages to examples/.
exclude_patterns = ["gallery", "sg_execution_times.rst"]
highlight_language = "none"
smartquotes_action = "qe"  # leaves the dashes of command-line flags alone

myst_enable_extensions = ["attrs_block", "dollarmath"]
myst_heading_anchors = 4

default_role = "code-or-link"  # from extensions/api_pages.py
autodoc_typehints = "none"  # the docstrings give the types in words
autosummary_generate = False
numpydoc_show_class_members = False
toc_object_entries_show_parents = "hide"

sphinx_gallery_conf = {
    "examples_dirs": "gallery",
    "gallery_dirs": "examples",
    "filename_pattern": r"\.py$",
    "within_subsection_order": "extensions.gallery.reading_order",
    "image_scrapers": ("extensions.gallery.save_shown_figures",),
    "reset_modules": ("extensions.gallery.collect_shown_figures",),
    "capture_repr": (),  # the examples print, so that a script shows what a notebook does
    "download_all_examples": False,
    "write_computation_times": False,
    "min_reported_time": sys.maxsize,
    "show_signature": False,
    "remove_config_comments": True,
    "inspect_global_variables": False,
    "thumbnail_size": (600, 360),
}

html_theme = "furo"
html_title = "tnviz manual"
html_static_path = ["static"]
html_css_files = ["manual.css"]
html_math_renderer = "mathml"
html_copy_source = False
html_show_copyright = False
html_show_sphinx = False
html_domain_indices = False
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {
        "color-brand-primary": "#2268b2",
        "color-brand-content": "#2268b2",
        "color-brand-visited": "#2268b2",
    },
    "dark_css_variables": {
        "color-brand-primary": "#6aaceb",
        "color-brand-content": "#6aaceb",
        "color-brand-visited": "#6aaceb",
    },
}
