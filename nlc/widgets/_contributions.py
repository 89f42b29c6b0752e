def contributions() -> None:
    raise NotImplementedError
