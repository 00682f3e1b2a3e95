/** A folder as one Blob, which is how every table's bytes are kept. docs/formats.md describes it. */

/** The files go by their paths within the folder. No byte of a Blob is copied. */
export function folderOf(files: Record<string, Blob | Uint8Array>): Blob {
  const entries = Object.entries(files);
  const sizes = entries.map(([path, file]) => [path, file instanceof Blob ? file.size : file.byteLength]);
  const manifest = new TextEncoder().encode(JSON.stringify(sizes));
  const parts = entries.map(([, file]) => file as BlobPart);
  return new Blob([`\0JoinLens folder 1 ${manifest.length}\n`, manifest, ...parts]);
}
