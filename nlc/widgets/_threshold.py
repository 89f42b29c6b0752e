def threshold() -> None:
    raise NotImplementedError
