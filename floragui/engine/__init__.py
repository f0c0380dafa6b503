"""Runs networks on photos. `loading.open_detector` pairs a model with a runtime: OpenVINO on the CPU,
torch on a GPU. `detect.PhotoDetector` then decodes a photo, tiles it, runs NMS and merges the tiles.
"""
