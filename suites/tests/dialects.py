"""One physical state, as each code would write it."""

from __future__ import annotations

import struct
from dataclasses import dataclass, field

import h5py
import numpy as np

KPC, SOLAR_MASS, KM = 3.085678e21, 1.989e33, 1e5
COUNTS = [24, 40, 0, 0, 0, 0]
LABELS = {
    "Coordinates": "POS",
    "Velocities": "VEL",
    "ParticleIDs": "ID",
    "Masses": "MASS",
    "InternalEnergy": "U",
    "Density": "RHO",
    "SmoothingLength": "HSML",
    "MagneticField": "BFLD",
}
# The powers of length, mass and velocity, and in GADGET's files those of a.
POWERS = {
    "Coordinates": (1, 0, 0, 1),
    "Velocities": (0, 0, 1, 0.5),
    "Masses": (0, 1, 0, 0),
    "InternalEnergy": (0, 0, 2, 0),
    "Density": (-3, 1, 0, -3),
    "SmoothingLength": (1, 0, 0, 1),
    "MagneticField": (-1.5, 0.5, 1, -2),
}
IN_ICS = ("Coordinates", "Velocities", "Masses", "InternalEnergy")
WITHOUT_FIELD = (*IN_ICS, "Density", "SmoothingLength")


class State:
    """Physical values in cgs."""

    def __init__(self, seed):
        self.random = random = np.random.default_rng(seed)
        self.a, self.h, self.omega_m = random.uniform([0.1, 0.5, 0.2], [0.9, 0.9, 0.5])
        self.box = random.uniform(1e3, 1e5) * KPC
        self.types = {}
        for kind, count in enumerate(COUNTS[:2]):
            self.types[kind] = {
                "Coordinates": random.uniform(0.1, 0.9, (count, 3)) * self.box,
                "Velocities": random.uniform(50, 300, (count, 3)) * KM,
                "Masses": (random.uniform(1, 2, count) if kind == 0 else np.ones(count)) * 1e43,
            }
        self.types[0] |= {
            "InternalEnergy": random.uniform(1, 9, COUNTS[0]) * 1e13,
            "Density": random.uniform(1, 9, COUNTS[0]) * 1e-28,
            "SmoothingLength": random.uniform(1, 9, COUNTS[0]) * 1e23,
            "MagneticField": random.uniform(1, 9, (COUNTS[0], 3)) * 1e-9,
        }

    def unit(self, name, units, *, with_h=True, a_powers=None):
        """The factor to cgs, and the powers of a and h."""
        *powers, a = POWERS[name]
        h = -(powers[0] + powers[1]) if with_h else 0
        return np.prod(np.power(units, powers)), (a_powers or {}).get(name, a), h

    def stored(self, names, units, *, gauss=True, **conventions):
        """By type and field, in an order of its own."""
        types = {}
        for kind, fields in self.types.items():
            order = self.random.permutation(COUNTS[kind])
            types[kind] = {"ParticleIDs": (order + 1 + 100 * kind).astype("u4")}
            for name in (name for name in names if name in fields):
                cgs, a, h = self.unit(name, units, **conventions)
                factor = 1 if gauss and name == "MagneticField" else cgs * self.a**a * self.h**h
                types[kind][name] = fields[name][order] / factor
        return types

    def header(self, length, *, with_h=True):
        box = self.box / self.a / length * (self.h if with_h else 1)
        return {"Time": self.a, "Redshift": 1 / self.a - 1, "BoxSize": box}

    def cosmology(self):
        return {"Omega0": self.omega_m, "OmegaLambda": 1 - self.omega_m, "HubbleParam": self.h}


@dataclass
class Document:
    """All of `groups` and `units` carries meaning. `marks` only shows whose file it is."""

    types: dict
    groups: dict
    marks: dict = field(default_factory=dict)
    units: dict = field(default_factory=dict)
    names: dict = field(default_factory=dict)
    binary: dict | None = None

    @property
    def fields(self):
        return set(self.types[0]) - {"ParticleIDs"}

    def write(self, path):
        if self.binary is not None:
            path.write_bytes(b"".join(self.records(**self.binary)))
            return path
        with h5py.File(path, "w") as file:
            file.create_group("Header").attrs.update(NumPart_ThisFile=COUNTS, NumPart_Total=COUNTS)
            for group, attributes in [*self.groups.items(), *self.marks.items()]:
                file.require_group(group).attrs.update(attributes)
            for kind, fields in self.types.items():
                for name, values in fields.items():
                    dataset = file.create_dataset(
                        f"PartType{kind}/{self.names.get(name, name)}", data=values
                    )
                    dataset.attrs.update(self.units.get(name, {}))
        return path

    def records(self, labelled=False, order="<", real="f4", info="", gadget4=False):
        def record(label, content):
            size = struct.pack(f"{order}I", len(content))
            title = struct.pack(f"{order}I4sII", 8, label.ljust(4).encode(), len(content) + 8, 8)
            return (title if labelled else b"") + size + content + size

        head = self.groups["Header"]
        table = head.get("MassTable", [0] * 6)
        moment = (*table, head["Time"], head["Redshift"])
        if gadget4:
            packed = struct.pack(
                f"{order}12q9di4x2q", *COUNTS * 2, *moment, head["BoxSize"], 1, 0, 0
            )
        else:
            rest = [head[name] for name in ("BoxSize", "Omega0", "OmegaLambda", "HubbleParam")]
            flag = int(head["Flag_Entropy_ICs"])
            packed = struct.pack(
                f"{order}6I8d8x6I4xi4d32xi60x", *COUNTS, *moment, *COUNTS, 1, *rest, flag
            )
        blocks, entries = [], b""
        for name, label in LABELS.items():
            kinds = [kind for kind, fields in self.types.items() if name in fields]
            if not kinds:
                continue
            values = np.concatenate([self.types[kind][name] for kind in kinds])
            blocks.append(
                record(label, values.astype(order + ("u4" if label == "ID" else real)).tobytes())
            )
            number = "LONG" if label == "ID" else {"f4": "FLOAT", "f8": "DOUBLE"}[real]
            words = label.ljust(4).encode(), (number + "N" * (values.ndim - 1)).ljust(8).encode()
            entries += struct.pack(
                f"{order}4s8s7i", *words, values[0].size, *(k in kinds for k in range(6))
            )
        described = [record("INFO", entries)]
        return [
            record("HEAD", packed),
            *described * (info == "first"),
            *blocks,
            *described * (info == "last"),
        ]


def gadget_units(length=KPC):
    return length, 1e10 * SOLAR_MASS, KM


def unit_attributes(units):
    return dict(zip(("UnitLength_in_cm", "UnitMass_in_g", "UnitVelocity_in_cm_per_s"), units))


def scalings(state, names, units):
    keys = ("to_cgs", "a_scaling", "h_scaling")
    return {name: dict(zip(keys, state.unit(name, units))) for name in names}


def plain(state, names, length=KPC, **binary):
    """With the dark matter's mass in the table."""
    types = state.stored(names, gadget_units(length))
    table = [0, types[1].pop("Masses")[0], 0, 0, 0, 0]
    header = state.header(length) | state.cosmology() | {"MassTable": table, "Flag_Entropy_ICs": 0}
    return Document(types, {"Header": header}, binary=binary or None)


def gadget2(state):
    return plain(state, WITHOUT_FIELD, real="f4")


def gadget2_hdf5(state):
    return plain(state, WITHOUT_FIELD)


def gadget3(state):
    return plain(state, POWERS, labelled=True, order=">", real="f8", info="last")


def opengadget3(state):
    return plain(state, POWERS, info="first")


def ngenic(state):
    return plain(state, IN_ICS, real="f4")


def gadget4_binary(state):
    document = plain(state, WITHOUT_FIELD, gadget4=True)
    for name in (*state.cosmology(), "Flag_Entropy_ICs"):
        del document.groups["Header"][name]
    return document


def gadget4(state):
    units = gadget_units(1000 * KPC)
    parameters = (
        state.cosmology() | unit_attributes(units) | {"Hubble": 100.0, "ComovingIntegrationOn": 1}
    )
    return Document(
        state.stored(WITHOUT_FIELD, units),
        {"Header": state.header(units[0]), "Parameters": parameters, "Config": {"GAMMA": 5 / 3}},
        {"Config": {"PERIODIC": ""}},
        scalings(state, WITHOUT_FIELD, units),
    )


def gadget4_without_h(state):
    units = gadget_units(1000 * KPC)
    document = gadget4(state)
    document.types = state.stored(WITHOUT_FIELD, units, with_h=False)
    document.groups["Header"] = state.header(units[0], with_h=False)
    document.groups["Parameters"] |= {"HubbleParam": 1.0, "Hubble": 100 * state.h}
    for attributes in document.units.values():
        del attributes["h_scaling"]
    return document


def arepo(state):
    units = gadget_units()
    names = (*IN_ICS, "Density", "MagneticField")
    return Document(
        state.stored(names, units, gauss=False),
        {
            "Header": state.header(KPC) | state.cosmology() | unit_attributes(units),
            "Parameters": {"ComovingIntegrationOn": 1, "PeriodicBoundariesOn": 1},
            "Config": {"LONG_X": 1.0},
        },
        {"Header": {"Composition_vector_length": 0}},
        scalings(state, names, units),
    )


def arepo_without_dataset_units(state):
    document = arepo(state)
    document.units = {}
    return document


def eagle(state):
    units = gadget_units(1000 * KPC)
    keys = ("CGSConversionFactor", "aexp-scale-exponent", "h-scale-exponent")
    stated = {
        name: dict(zip(keys, state.unit(name, units)))
        for name in ("Coordinates", "Velocities", "Density")
    }
    return Document(
        state.stored(WITHOUT_FIELD, units),
        {
            "Header": state.header(units[0]) | state.cosmology(),
            "Units": unit_attributes(units),
            "Constants": {"GAMMA": 5 / 3},
        },
        units=stated,
        names={"Velocities": "Velocity", "Masses": "Mass"},
    )


def gizmo(state):
    units = (1000 * KPC, SOLAR_MASS, 1000 * KM)
    header = state.header(units[0]) | {
        "HubbleParam": state.h,
        "Omega_Matter": state.omega_m,
        "Omega_Lambda": 1 - state.omega_m,
        "Omega_Radiation": 0.0,
        "ComovingIntegrationOn": 1,
        "UnitLength_In_CGS": units[0] / state.h,
        "UnitMass_In_CGS": units[1] / state.h,
        "UnitVelocity_In_CGS": units[2],
    }
    return Document(
        state.stored(WITHOUT_FIELD, units), {"Header": header}, {"Header": {"GIZMO_version": 2022}}
    )


SWIFT_UNITS = gadget_units(1000 * KPC)


def swift_ic(state):
    length, mass, velocity = SWIFT_UNITS
    units = {
        "Unit length in cgs (U_L)": length,
        "Unit mass in cgs (U_M)": mass,
        "Unit time in cgs (U_t)": length / velocity,
    }
    return Document(
        state.stored(IN_ICS, SWIFT_UNITS, with_h=False, a_powers={"Velocities": 0}),
        {"Header": state.header(length, with_h=False) | {"Dimension": 3}, "Units": units},
    )


def swift(state):
    conventions = {"with_h": False, "a_powers": {"Velocities": 0, "InternalEnergy": -2}}
    document = swift_ic(state)
    document.types = state.stored(POWERS, SWIFT_UNITS, gauss=False, **conventions)
    support, mu0 = 1.936492, 2.5
    document.types[0]["SmoothingLength"] /= support
    document.types[0]["MagneticField"] *= np.sqrt(mu0 / (4 * np.pi))
    del document.groups["Header"]["Time"]
    document.groups["Header"]["Scale-factor"] = state.a
    document.groups |= {
        "Cosmology": {
            "Cosmological run": 1,
            "Scale-factor": state.a,
            "h": state.h,
            "Omega_m": state.omega_m,
            "Omega_lambda": 1 - state.omega_m,
            "Omega_r": 0.0,
            "Omega_nu_0": 0.0,
            "w_0": -1.0,
            "w_a": 0.0,
        },
        "HydroScheme": {"Adiabatic index": np.float32(5 / 3), "Kernel gamma": support},
        "PhysicalConstants/InternalUnits": {"vacuum_permeability": mu0},
    }
    document.marks = {
        "Header": {"Code": "SWIFT", "Time": 0.01},
        "Parameters": {"InitialConditions:periodic": "1"},
    }
    factor = "Conversion factor to CGS (not including cosmological corrections)"
    for name in WITHOUT_FIELD:
        cgs, a, _ = state.unit(name, SWIFT_UNITS, **conventions)
        document.units[name] = {factor: cgs, "a-scale exponent": a, "h-scale exponent": 0.0}
    document.units["MagneticField"] = {"a-scale exponent": -2.0}
    document.names = {
        "InternalEnergy": "InternalEnergies",
        "Density": "Densities",
        "SmoothingLength": "SmoothingLengths",
        "MagneticField": "MagneticFluxDensities",
    }
    return document


def music_for_arepo(state):
    document = plain(state, IN_ICS)
    document.marks = {"Header": {"Music_levelmax": 7, "suggested_pmgrid": 256}}
    return document


def music_for_swift(state):
    document = swift_ic(state)
    document.groups["Cosmology"] = {
        "Omega_cdm": state.omega_m - 0.04,
        "Omega_b": 0.04,
        "h": state.h,
    }
    document.marks = {"Header": {"Music_levelmax": 7, "Scale-factor": 1 / state.a - 1}}
    return document


def monofonic(state):
    document = plain(state, IN_ICS, 1000 * KPC)
    document.marks = {"ICs_parameters": {"Code": "MUSIC2 - monofonIC"}}
    return document


def parallax_own(state):
    units = gadget_units()
    parameters = {"ComovingIntegrationOn": 1, "PeriodicBoundariesOn": 1, "ParallaxGamma": 5 / 3}
    return Document(
        state.stored(POWERS, units),
        {
            "Header": state.header(KPC) | state.cosmology(),
            "Parameters": unit_attributes(units) | parameters,
        },
        {"Header": {"ParallaxFormatVersion": 1}},
        scalings(state, WITHOUT_FIELD, units),
    )


WRITERS = [
    parallax_own,
    gadget2,
    gadget2_hdf5,
    gadget3,
    opengadget3,
    gadget4,
    gadget4_without_h,
    gadget4_binary,
    arepo,
    arepo_without_dataset_units,
    eagle,
    gizmo,
    swift,
    swift_ic,
    music_for_arepo,
    music_for_swift,
    monofonic,
    ngenic,
]
