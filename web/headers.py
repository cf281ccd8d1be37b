"""The headers that every reply of a kind carries."""

_NO_SNIFFING = ("X-Content-Type-Options", "nosniff")

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

API = [_NO_SNIFFING, ("Cache-Control", "no-store")]

PAGE = [
    *API,
    ("Content-Security-Policy", CONTENT_SECURITY_POLICY),
    # With no-referrer, browsers would send our own forms with "Origin: null".
    ("Referrer-Policy", "same-origin"),
    ("Vary", "Cookie, Accept-Language, HX-Request"),
]

# Other sites load the widget, as a module too.
STATIC = [
    _NO_SNIFFING,
    ("Content-Security-Policy", CONTENT_SECURITY_POLICY),
    ("Access-Control-Allow-Origin", "*"),
    ("Cross-Origin-Resource-Policy", "cross-origin"),
]

# A preflight does not carry the key, so all get one answer, which allows neither cookies nor the owner's token.
# The call itself is checked against its key's sites.
PREFLIGHT = [
    ("Access-Control-Allow-Origin", "*"),
    ("Access-Control-Allow-Methods", "GET, POST, DELETE"),
    ("Access-Control-Allow-Headers", "Content-Type, Idempotency-Key, X-Xiawen-Key, X-Xiawen-Visitor"),
    ("Access-Control-Max-Age", "86400"),
]
