"""Every service there is, so that no test can miss a new one and reach its real host."""

from explorer.read.sources import services

SERVICES = [
    *(each for each in vars(services).values() if isinstance(each, services.Service)),
    *services.VIRTUAL_SITES.values(),
]
