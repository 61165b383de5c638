"""Makes math.woff2. Usage: python subset.py NewCMMath-Book.otf (needs fonttools and brotli)."""

import sys
from copy import deepcopy
from pathlib import Path

from fontTools import subset  # type: ignore[import-untyped]
from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

RANGES = {
    "Latin": "20-7E,A0,A3,A5,AC,AF-B1,B4,B7,A8,D7,F7,131,237,2013-2014,2018-2019,201C-201D,20AC",
    "accents": "2C6-2C7,2D8-2DA,2DC,302-303,30C,338,20D7,23B4-23B5,23DC-23DF",
    "Greek": "393-394,398,39B,39E,3A0,3A3,3A5-3A6,3A8-3A9",
    "italic": "1D434-1D467,210E,1D6FC-1D71B",
    "bold": "1D400-1D433,1D7CE-1D7D7,1D6AA-1D6AB,1D6AF,1D6B2,1D6B7,1D6BA,1D6BD,1D6BF-1D6C0",
    "bold italic": "1D468-1D49B,1D736-1D751,1D753",
    "script": "1D49C-1D4B5,212C,2130-2131,210B,2110,2112-2113,2133,211B,FE00-FE01",
    "blackboard": "1D538-1D550,2102,210D,2115,2119-211A,211D,2124,1D7D9",
    "sans T": "1D5B3",
    "arrows": "2190-2194,219B,21A6,21D0,21D2,21D4,21CF,27F5-27FA",
    "symbols": "2016,2020,2026,2032-2034,2061,2063,2200,2202-2203,2205,2207-2209,220F,2211-2213,2216-221A,"
    "221D-221E,2223-222C,2234,223C,2241,2243,2245,2248-2249,2254,225C,2260-2262,2264-2265,226A-226B,"
    "226E-2271,2282-2284,2286-2288,2295,2297,2299,22A4-22A5,22BA,22C2-22C3,22C5-22C6,22EE-22EF,22F1,"
    "2308-230B,27C2,27E8-27E9,2A7D-2A7E,2AEB,2713",
}

font = TTFont(sys.argv[1], recalcTimestamp=False)
# Browsers do not ask for the script-size primes that a superscript needs, so those become the default.
for table in font["cmap"].tables:
    for prime in {0x2032, 0x2033, 0x2034} & table.cmap.keys():
        table.cmap[prime] = table.cmap[prime].removesuffix(".st") + ".st"
# Browsers apply these to single letters too, which would drop the subscript of a β. The values are TeX's.
constants = font["MATH"].table.MathConstants
constants.SubscriptBaselineDropMin.Value, constants.SuperscriptBaselineDropMax.Value = 50, 386
# Chromium widens only the ASCII tilde, so it gets the sizes of the combining one.
variants = font["MATH"].table.MathVariants
wide = dict(zip(variants.HorizGlyphCoverage.glyphs, variants.HorizGlyphConstruction, strict=True))
wide[font.getBestCmap()[0x7E]] = deepcopy(wide[font.getBestCmap()[0x303]])
variants.HorizGlyphCoverage.glyphs = sorted(wide, key=font.getGlyphID)
variants.HorizGlyphConstruction = [wide[glyph] for glyph in variants.HorizGlyphCoverage.glyphs]
subsetter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, desubroutinize=True))
subsetter.populate(unicodes=subset.parse_unicodes(",".join(RANGES.values())))
subsetter.subset(font)
for record in font["name"].names:
    if record.nameID in (1, 3, 4, 6):
        record.string = "SheetMath" if record.nameID == 6 else "Sheet Math"
outlines = font["CFF "].cff
outlines.fontNames = ["SheetMath"]
outlines[0].FullName = outlines[0].FamilyName = "Sheet Math"
font.flavor = "woff2"
font.save(Path(__file__).with_name("math.woff2"))
