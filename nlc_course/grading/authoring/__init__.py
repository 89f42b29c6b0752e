"""From a master notebook to the handouts in students' hands."""
