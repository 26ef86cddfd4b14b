// Instantiates the code that sprague compiles, and puts it where Rust can call it through a function pointer.

export interface Loader {
  /** Gives the slot of the code's entry in the table, or nothing if the code is refused. */
  load(code: Uint8Array<ArrayBuffer>, memory: WebAssembly.Memory, table: WebAssembly.Table): number | undefined;
  unload(slot: number, table: WebAssembly.Table): void;
}

/** For one instance of sprague. `onRefusal` hears why a security policy or a limit of the browser stood in the way. */
export function loader(onRefusal: (error: unknown) => void): Loader {
  const freeSlots: number[] = [];
  return {
    load(code, memory, table) {
      try {
        const { entry } = new WebAssembly.Instance(new WebAssembly.Module(code), { host: { memory, table } }).exports;
        const slot = freeSlots.pop() ?? table.grow(1);
        table.set(slot, entry);
        return slot;
      } catch (error) {
        onRefusal(error);
        return undefined;
      }
    },
    unload(slot, table) {
      table.set(slot, null);
      freeSlots.push(slot);
    },
  };
}
