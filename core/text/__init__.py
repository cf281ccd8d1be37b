"""From typed text to tokens, and back."""
