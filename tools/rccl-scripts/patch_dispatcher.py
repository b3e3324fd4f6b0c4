#!/usr/bin/env python3
"""Stands in for RCCL's script of this name: runs `wavefit-rccldev --patch-asm`."""

import os
import sys

installed = os.path.join(os.path.dirname(os.path.realpath(__file__)), "../../../bin")
os.environ["PATH"] = os.pathsep.join([installed, *os.get_exec_path()])
try:
    os.execlp("wavefit-rccldev", "wavefit-rccldev", "--patch-asm", *sys.argv[1:])
except OSError as error:
    sys.exit(f"ERROR: cannot run wavefit-rccldev: {error.strerror}; put it on PATH")
