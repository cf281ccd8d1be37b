"""Where things go in the pages' pictures. Templates draw them as SVG, so they need no script and no inline style."""
