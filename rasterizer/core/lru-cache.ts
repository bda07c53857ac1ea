// A cache of what was used last. It serves all contexts, so a test suite that makes one for each test compiles once.

export class LruCache<Value> {
  /** The one that was used longest ago comes first. */
  private readonly values = new Map<string, Value>();
  private characters = 0;

  constructor(
    private readonly mostValues: number,
    /** Of all keys together. Where a key holds a source, its length stands for the size of the value. */
    private readonly mostCharacters = Infinity,
  ) {}

  get(key: string, make: () => Value): Value {
    const { values } = this;
    const value = values.get(key) ?? make();
    if (!values.delete(key)) this.characters += key.length;
    values.set(key, value);
    for (const oldest of values.keys()) {
      if (values.size <= this.mostValues && this.characters <= this.mostCharacters) break;
      values.delete(oldest);
      this.characters -= oldest.length;
    }
    return value;
  }
}
