"""Python in the page: ``boxes`` marks the cells, ``payload`` packs Python, and ``js/`` runs it."""
