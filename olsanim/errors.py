"""The one error that is the user's to mend."""


class UserError(ValueError):
    """A mistake in a table, an option or a setting. The message names the cause and the remedy."""
