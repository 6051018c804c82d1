"""The bundled English model; its credit and licence are in LICENSE.md."""
