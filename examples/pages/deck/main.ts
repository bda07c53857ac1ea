// A day of bicycle trips in an imaginary city: demand as columns, the busiest routes as arcs, and the stations' names.
import { type Color, Deck } from '@deck.gl/core';
import { ArcLayer, ColumnLayer, PolygonLayer, ScatterplotLayer, TextLayer } from '@deck.gl/layers';

type Position = [longitude: number, latitude: number];
interface Station {
  name: string;
  position: Position;
}
interface Cell {
  position: Position;
  trips: number;
}

const STATIONS: Station[] = [
  { name: 'Central', position: [0, -0.004] },
  { name: 'Harbour', position: [-0.034, -0.022] },
  { name: 'University', position: [0.032, 0.022] },
  { name: 'Old Mill', position: [-0.032, 0.024] },
  { name: 'Stadium', position: [0.03, -0.026] },
];
const GROUND: Position[] = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];

const heat = ({ trips }: Cell): Color => [40 + 2.1 * trips, 90 + 1.1 * trips, 170 - trips];

new Deck({
  parent: document.querySelector<HTMLDivElement>('#chart'),
  initialViewState: { longitude: 0, latitude: -0.003, zoom: 12.2, pitch: 48, bearing: 14 },
  controller: true,
  getTooltip: ({ object }) => object && `${object.trips} trips`,
  layers: [
    new PolygonLayer<Position[]>({
      id: 'ground',
      data: [GROUND],
      getPolygon: (ring) => ring,
      getFillColor: [16, 21, 31],
      stroked: false,
    }),
    new ColumnLayer<Cell>({
      id: 'demand',
      data: 'assets/demand.json',
      diskResolution: 6,
      radius: 190,
      pickable: true,
      getPosition: ({ position }) => position,
      getElevation: ({ trips }) => 14 * trips,
      getFillColor: heat,
    }),
    new ArcLayer<Station>({
      id: 'routes',
      data: STATIONS.slice(1),
      getSourcePosition: () => [...STATIONS[0].position, 1600],
      getTargetPosition: ({ position }) => [...position, 1600],
      getSourceColor: [255, 214, 102],
      getTargetColor: [255, 92, 138],
      getHeight: 0.35,
      getWidth: 3,
    }),
    new ScatterplotLayer<Station>({
      id: 'stations',
      data: STATIONS,
      billboard: true,
      radiusUnits: 'pixels',
      getPosition: ({ position }) => [...position, 1600],
      getRadius: 6,
      getFillColor: [255, 255, 255],
    }),
    new TextLayer<Station>({
      id: 'names',
      data: STATIONS,
      fontFamily: 'Arial, sans-serif',
      fontWeight: 'bold',
      background: true,
      backgroundPadding: [6, 3],
      parameters: { depthCompare: 'always' },
      getPosition: ({ position }) => [...position, 1600],
      getText: ({ name }) => name,
      getSize: 17,
      getColor: [255, 255, 255],
      getBackgroundColor: [16, 21, 31, 210],
      getPixelOffset: [0, -24],
    }),
  ],
});
