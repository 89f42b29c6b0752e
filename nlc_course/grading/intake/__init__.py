"""From a roster and a download to one notebook for each student."""
