"""Refusals that a user can act on. Each names its cause, and what to do."""


class XiawenError(Exception):
    """Keeps the wording apart from its values, so that a page can translate it."""

    def __init__(self, template: str, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles it as it is, whatever arguments a subclass takes."""
        return Exception.__new__, (type(self),), vars(self)


class Invalid(XiawenError):
    """The input is malformed, or cannot be read."""


class TooLarge(Invalid):
    """The input is past a stated limit."""


class Unauthorised(XiawenError):
    """The caller gave no credential where one is needed, or a wrong one."""


class Forbidden(XiawenError):
    """The caller is known, and may not do this."""


class NotFound(XiawenError):
    """There is no such thing, as far as this caller may know."""


class Conflict(XiawenError):
    """The request is sound, but the stored state stands against it."""


class RateLimited(XiawenError):
    """The caller has used up a rate or a quota."""


class Unavailable(XiawenError):
    """Redis cannot serve now."""
