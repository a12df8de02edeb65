"""Which release this is."""


def version() -> str:
    from importlib import metadata

    try:
        return metadata.version("pyengine-ecs")
    except metadata.PackageNotFoundError:
        return "(not installed)"
