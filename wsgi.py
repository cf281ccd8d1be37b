"""For any WSGI server: `wsgi:app`."""

from web.app import create_app

app = create_app()
