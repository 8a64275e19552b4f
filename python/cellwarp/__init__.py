"""Cellular automata on CPU vectors and CUDA. docs/python.md is the manual."""

from . import _capi, _nvrtc, ants
from ._dataset import Dataset
from ._known import KnownPattern, common_name, known_patterns
from ._library import DeviceError, UnsupportedError
from ._options import Device, devices
from ._pattern import Pattern
from ._rule_tables import Rule
from ._samples import Samples
from ._search import Census, Kind, search
from ._step import step, trajectory
from ._survey import Behaviour, survey
from ._world import Region, Stability, World

__all__ = [
    "Behaviour",
    "Census",
    "Dataset",
    "Device",
    "DeviceError",
    "Kind",
    "KnownPattern",
    "Pattern",
    "Region",
    "Rule",
    "Samples",
    "Stability",
    "UnsupportedError",
    "World",
    "ants",
    "common_name",
    "devices",
    "known_patterns",
    "search",
    "step",
    "survey",
    "trajectory",
]

_capi.cw_python_set_nvrtc_folders(_nvrtc.FOLDERS)
__version__: str = _capi.cw_version().decode()
