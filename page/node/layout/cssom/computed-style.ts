// What `getComputedStyle` answers: computed values, and for the sizes of a box those that layout has used.
import { serializeNumber } from '../../css/values.ts';
import { type Geometry, type Located, paddingBoxOf } from '../api/geometry.ts';
import { originOf, transformPropertyOf } from '../api/transforms.ts';
import type { Edges } from '../boxes/box.ts';
import type { Style } from '../cascade/style.ts';
import { PROPERTIES } from '../css/properties.ts';
import { contract, longhandsOf } from '../css/shorthands.ts';
import { colorText, isColorProperty } from './colors.ts';
import type { Store } from './declarations.ts';

const OPPOSITES = { top: 'bottom', right: 'left', bottom: 'top', left: 'right' } as const;
const pixels = (length: number): string => `${serializeNumber(length)}px`;

function computedValue(style: Style, name: string): string {
  const side = /^border-(.*)-width$/.exec(name)?.[1];
  if (side !== undefined) return pixels(style.borderWidth(side));
  const value = style.get(name);
  if (isColorProperty(name)) {
    const current = name === 'color' ? style.parent : style;
    return colorText(value, () => (current === undefined ? 'black' : computedValue(current, 'color'))) ?? value;
  }
  switch (name) {
    case 'display':
      return style.display;
    case 'overflow-x':
    case 'overflow-y':
      return style.overflow(name.endsWith('x') ? 'x' : 'y');
    case 'font-size':
      return pixels(style.fontSize);
    case 'font-weight':
      return String(style.fontWeight);
    case 'line-height':
      return style.quantity(name)?.kind === 'number'
        ? pixels(style.number(name) * style.fontSize)
        : style.lineHeight === undefined
          ? value
          : pixels(style.lineHeight);
    case 'min-width':
    case 'min-height':
      if (value === 'auto' && !/flex|grid/.test(style.parent?.display ?? '') && style.get('aspect-ratio') === 'auto')
        return '0px';
  }
  const quantity = PROPERTIES.get(name)?.accepts === undefined ? undefined : style.quantity(name);
  if (quantity === undefined || quantity.hasPercentage) return value;
  return quantity.kind === 'number' ? serializeNumber(quantity.at(0)) : pixels(quantity.at(0));
}

/** The distance from a side of the border box to the same side of the containing block's padding box. */
function distanceOf({ fragment, offset, parent }: Located, side: keyof Edges, geometry: Geometry): number {
  const block = parent === undefined ? { x: 0, y: 0, ...geometry.viewport } : paddingBoxOf(parent.fragment);
  const [left, top] = [offset.x - block.x, offset.y - block.y];
  return { left, top, right: block.width - left - fragment.width, bottom: block.height - top - fragment.height }[side];
}

/** Nothing if the property's value does not come from layout. */
function usedNumbers(located: Located, name: string, geometry: Geometry): number[] {
  const { fragment, parent } = located;
  const { frame, box } = fragment;
  const { style } = box;
  const side = name.replace(/.*-/, '') as keyof Edges;
  if (name === 'width' || name === 'height') {
    return box.kind === 'inline' ? [] : [fragment[name] - (style.get('box-sizing') === 'border-box' ? 0 : frame[name])];
  }
  if (name === 'transform') return [...transformPropertyOf(style, fragment)];
  if (name === 'transform-origin') return originOf(style, fragment);
  if (name.startsWith('padding')) return [frame.padding[side]];
  if (name.startsWith('margin')) {
    const takesRoom =
      style.get(name) === 'auto' && parent?.fragment.box.kind === 'block' && (side === 'left' || side === 'right');
    return [takesRoom ? distanceOf(located, side, geometry) - parent.fragment.frame.padding[side] : frame.margin[side]];
  }
  if (style.isOutOfFlow) return [distanceOf(located, side, geometry) - frame.margin[side]];
  if (style.get('position') !== 'relative') return [];
  const axis = side === 'left' || side === 'right' ? 'width' : 'height';
  const base = parent === undefined ? geometry.viewport[axis] : parent.fragment[axis] - parent.fragment.frame[axis];
  return [style.length(side, base) ?? 0 - (style.length(OPPOSITES[side], base) ?? 0)];
}

function resolvedValue(geometry: Geometry, element: Element, pseudoElement: string, name: string): string {
  if (!element.isConnected) return '';
  const longhands = longhandsOf(name);
  if (longhands[0] !== name)
    return contract(
      name,
      longhands.map((longhand) => resolvedValue(geometry, element, pseudoElement, longhand)),
    );
  const style = geometry.layout.styleOf(element, pseudoElement);
  const isFixed = /^(margin|padding)-/.test(name) && style.quantity(name)?.hasPercentage === false;
  const isUsed = /^(width|height|((margin|padding)-)?(top|right|bottom|left)|transform(-origin)?)$/.test(name);
  if (!isUsed || isFixed || pseudoElement !== '' || style.get(name) === 'none') return computedValue(style, name);
  const numbers = geometry.measure(element, ([located]) => usedNumbers(located, name, geometry));
  if (numbers.length === 0) return computedValue(style, name);
  return name === 'transform' ? `matrix(${numbers.map(serializeNumber).join(', ')})` : numbers.map(pixels).join(' ');
}

export function computedStore(geometry: Geometry, element: Element, pseudoElement: string): Store {
  return {
    names: () => (element.isConnected ? [...PROPERTIES.keys()].sort() : []),
    valueOf: (name) => resolvedValue(geometry, element, pseudoElement, name),
    read: () => [],
  };
}
