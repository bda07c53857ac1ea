// Imaginary places, at latitude and longitude 0.

type Position = [longitude: number, latitude: number];

const { cos, exp, hypot, PI, round, sin } = Math;

const position = (longitude: number, latitude: number): Position => [
  round(1e4 * longitude) / 1e4,
  round(1e4 * latitude) / 1e4,
];

function feature(type: string, coordinates: unknown, properties: object): object {
  return { type: 'Feature', properties, geometry: { type, coordinates } };
}

/** `inland` is 0 on the coast and 1 on the summit. */
function onIsland(turns: number, inland: number): Position {
  const angle = 2 * PI * turns;
  const bays = 0.16 * sin(3 * angle + 1 + inland) + 0.08 * sin(5 * angle - 2 * inland) + 0.035 * sin(11 * angle);
  const radius = (1 - inland) * (1 + bays);
  return position(0.6 * radius * cos(angle) + 0.06 * inland, 0.46 * radius * sin(angle) + 0.04 * inland);
}

const line = (points: number, at: (share: number) => Position): Position[] =>
  Array.from({ length: points + 1 }, (_, point) => at(point / points));

/** GeoJSON with contours, a road, a ferry and towns. */
export function island(): object {
  const contours = [0, 0.07, 0.3, 0.45, 0.6, 0.74, 0.87].map((inland, level) =>
    feature('Polygon', [line(96, (turns) => onIsland(turns % 1, inland))], { height: 100 * level }),
  );
  const towns = Object.entries({
    Eastwick: 0.03,
    Northhaven: 0.3,
    'Gull Point': 0.48,
    Saltmarsh: 0.68,
    'Port Tern': 0.86,
  }).map(([name, turns]) => feature('Point', onIsland(turns, 0.16), { kind: 'town', name }));
  const [portX, portY] = onIsland(0.86, 0.16);
  const crossing = line(16, (share) => position(portX + 0.55 * share, portY - 0.22 * sin((PI * share) / 2)));
  return {
    type: 'FeatureCollection',
    features: [
      ...contours,
      feature(
        'LineString',
        line(96, (turns) => onIsland(turns, 0.16)),
        { kind: 'road' },
      ),
      feature('LineString', crossing, { kind: 'ferry', name: 'Mainland ferry' }),
      feature('Point', onIsland(0, 1), { kind: 'town', name: 'High Cairn' }),
      ...towns,
    ],
  };
}

/** Trips that start in each cell of a hexagonal grid, up to 100. */
export function demand(): object[] {
  const centres = [
    [0, -0.004, 92],
    [-0.034, -0.022, 55],
    [0.032, 0.022, 70],
    [-0.032, 0.024, 35],
    [0.03, -0.026, 45],
  ];
  const cells = [];
  for (let column = -13; column <= 13; column++) {
    for (let row = -10; row <= 10; row++) {
      const [x, y] = [0.0035 * column, 0.004 * (row + (column & 1) / 2)];
      const trips = centres.reduce(
        (sum, [cx, cy, peak]) => sum + peak * exp(-((hypot(x - cx, y - cy) / 0.011) ** 2)),
        3,
      );
      if (hypot(x, 1.15 * y) < 0.052) cells.push({ position: position(x, y), trips: round(trips) });
    }
  }
  return cells;
}
