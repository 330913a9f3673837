// WASI's error numbers.

const NUMBERS = {
  badDescriptor: 8,
  busy: 10,
  exists: 20,
  fault: 21,
  invalid: 28,
  isFolder: 31,
  loop: 32,
  nameTooLong: 37,
  notFound: 44,
  noSpace: 51,
  notFolder: 54,
  notEmpty: 55,
  notSupported: 58,
  notPermitted: 63,
  notSeekable: 70,
};

export class Refusal extends Error {
  constructor(readonly errno: number) {
    super();
  }
}

/** Ends the call that is being served, with this errno. */
export function refuse(reason: keyof typeof NUMBERS): never {
  throw new Refusal(NUMBERS[reason]);
}
