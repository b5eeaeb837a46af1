"""Errors that a user can mend. Each message is one line that names the cause."""


class CoherlintError(Exception):
    """Base of every error that coherlint raises on purpose."""


class InputError(CoherlintError):
    """A file cannot be read as prose."""


class ModelError(CoherlintError):
    """A model folder is missing, damaged or of an unknown format."""


class SettingsError(CoherlintError):
    """An option, a settings file or a baseline is wrong."""
