"""The slides: ``pieces`` takes parts from the lessons, ``deck`` lays them out, ``site`` writes."""
