"""Path-trace a room of Lambert surfaces with Mitsuba 3, for `cargo bench --bench peers`.

Usage: mitsuba_room.py ROOM.gltf SKY.exr WIDTH HEIGHT SAMPLES OUT.exr

It prints the seconds that rendering took, without loading. The room's nodes have no children, and only its camera and
its directional light are moved.
"""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np

mi.set_variant("scalar_rgb")

Json = dict[str, Any]

TYPES = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3}


class Room:
    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        self.json: Json = json.loads(path.read_text())
        self.bytes = (self.folder / self.json["buffers"][0]["uri"]).read_bytes()

    def numbers(self, index: int) -> np.ndarray:
        accessor = self.json["accessors"][index]
        start = self.json["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        count = accessor["count"] * WIDTHS[accessor["type"]]
        return np.frombuffer(self.bytes, TYPES[accessor["componentType"]], count, start)

    def bsdf(self, material: Json) -> Json:
        factors = material["pbrMetallicRoughness"]
        albedo = {"type": "rgb", "value": factors.get("baseColorFactor", [1, 1, 1])[:3]}
        if texture := factors.get("baseColorTexture"):
            image = self.json["images"][self.json["textures"][texture["index"]]["source"]]
            albedo = {"type": "bitmap", "filename": str(self.folder / image["uri"])}
        return {"type": "twosided", "bsdf": {"type": "diffuse", "reflectance": albedo}}

    def mesh(self, primitive: Json) -> object:
        attributes = {name: self.numbers(index) for name, index in primitive["attributes"].items()}
        indices, properties = self.numbers(primitive["indices"]), mi.Properties()
        properties["bsdf"] = mi.load_dict(self.bsdf(self.json["materials"][primitive["material"]]))
        has = ["NORMAL" in attributes, "TEXCOORD_0" in attributes]
        mesh = mi.Mesh("mesh", len(attributes["POSITION"]) // 3, len(indices) // 3, properties, *has)
        buffers = mi.traverse(mesh)
        buffers["vertex_positions"], buffers["faces"] = attributes["POSITION"], indices.astype(np.uint32)
        buffers.update()  # This computes normals of its own, so the file's go in after it.
        for name, key in [("NORMAL", "vertex_normals"), ("TEXCOORD_0", "vertex_texcoords")]:
            if name in attributes:
                buffers[key] = attributes[name]
        buffers.update()
        return mesh

    def sun(self, node: Json) -> Json:
        x, y, z, w = node["rotation"]
        back = [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)]
        lux = self.json["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"]
        return {"type": "directional", "direction": [-it for it in back], "irradiance": {"type": "rgb", "value": lux}}

    def camera(self, node: Json, width: int, height: int) -> Json:
        _, up, back, eye = np.reshape(node["matrix"], (4, 4))[:, :3]
        return {
            "type": "perspective",
            "fov": math.degrees(self.json["cameras"][0]["perspective"]["yfov"]),
            "fov_axis": "y",
            "to_world": mi.ScalarTransform4f().look_at(eye.tolist(), (eye - back).tolist(), up.tolist()),
            "film": {"type": "hdrfilm", "width": width, "height": height, "rfilter": {"type": "box"}},
        }

    def parts(self, width: int, height: int) -> list[object]:
        parts: list[object] = []
        for node in self.json["nodes"]:
            if "mesh" in node:
                parts += map(self.mesh, self.json["meshes"][node["mesh"]]["primitives"])
            else:
                parts.append(self.camera(node, width, height) if "camera" in node else self.sun(node))
        return parts


def main() -> None:
    room, sky, width, height, samples, output = sys.argv[1:]
    # Mitsuba puts a panorama's middle at +Z.
    environment = {"type": "envmap", "filename": sky, "to_world": mi.ScalarTransform4f().rotate([0, 1, 0], 90)}
    parts = [*Room(Path(room)).parts(int(width), int(height)), environment, {"type": "path"}]
    scene = mi.load_dict({"type": "scene", **{f"part{index}": part for index, part in enumerate(parts)}})
    started = time.perf_counter()
    image = mi.render(scene, spp=int(samples))
    print(time.perf_counter() - started)
    mi.Bitmap(image).write(output)


if __name__ == "__main__":
    main()
