"""What the caller gives, checked and put in one form. Each error names its cause and its mend."""
