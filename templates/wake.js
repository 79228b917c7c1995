/* A slider's `oninput` attribute, so it holds no double quote. A script that came by `innerHTML`
   never runs by itself. */
if (!('cjSliders' in document.documentElement) && event?.target instanceof Element) {
  const script = document.createElement('script');
  script.text = event.target.closest('.cj')?.querySelector('script')?.text ?? '';
  document.head.append(script);
  if ('cjSliders' in document.documentElement) event.target.dispatchEvent(new Event('input', { composed: true }));
}
