"""Papers from outside services: one file a service, behind `services.py`."""
