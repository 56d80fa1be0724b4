/** Takes the share of the file that has been sent, from 0 to 1. */
export type Progress = (sent: number) => void;

/** A PUT. `fetch` cannot tell how much of a body has gone, so the older interface does that. */
export function upload(
  url: URL,
  body: string | Blob | BufferSource,
  headers: Record<string, string>,
  onProgress?: Progress,
): Promise<Response> {
  if (!onProgress || typeof XMLHttpRequest === "undefined") {
    return fetch(url, { method: "PUT", body, headers });
  }

  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();

    request.open("PUT", url);
    for (const [name, value] of Object.entries(headers)) {
      request.setRequestHeader(name, value);
    }
    request.upload.onprogress = ({ loaded, total }) => onProgress(total > 0 ? loaded / total : 1);
    request.onloadend = () => {
      const { status, responseText } = request;

      if (status === 0) {
        reject(new Error("The upload was cut off."));
      } else {
        resolve(new Response(responseText || null, { status }));
      }
    };
    request.send(body);
  });
}
