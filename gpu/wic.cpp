#include <wincodec.h>
#include <filesystem>
#include <string>
#include <utility>

#include "gpu/pixels.h"

namespace LiquidGlass::detail {
namespace {

// Starts COM for a while. A thread that already has it, in either mode, is left as it was.
struct ComScope {
  ~ComScope() {
    if (started) CoUninitialize();
  }
  const bool started = SUCCEEDED(CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED));
};

ComPtr<IWICImagingFactory> WicFactory() {
  ComPtr<IWICImagingFactory> factory;
  Check(CoCreateInstance(CLSID_WICImagingFactory, nullptr, CLSCTX_INPROC_SERVER,
                         IID_PPV_ARGS(&factory)),
        "starting the Windows Imaging Component");
  return factory;
}

Failure OfFile(const std::filesystem::path& file, const Failure& failure) {
  return Failure(Utf8Of(file) + ": " + failure.what(), failure.result);
}

unsigned ExifOrientation(IWICBitmapFrameDecode* frame) {
  ComPtr<IWICMetadataQueryReader> reader;
  if (FAILED(frame->GetMetadataQueryReader(&reader))) return 1;
  for (const wchar_t* query : {L"/app1/ifd/{ushort=274}", L"/ifd/{ushort=274}"}) {  // JPEG, TIFF
    PROPVARIANT value{};
    if (FAILED(reader->GetMetadataByName(query, &value))) continue;
    const unsigned orientation = value.vt == VT_UI2 ? value.uiVal : 1;
    PropVariantClear(&value);
    return orientation;
  }
  return 1;
}

}  // namespace

Image8 DecodeWithWic(const std::filesystem::path& file) try {
  const ComScope com;
  const ComPtr<IWICImagingFactory> factory = WicFactory();
  ComPtr<IWICBitmapDecoder> decoder;
  const HRESULT opened = factory->CreateDecoderFromFilename(
      file.c_str(), nullptr, GENERIC_READ, WICDecodeMetadataCacheOnDemand, &decoder);
  if (opened == HRESULT_FROM_WIN32(ERROR_FILE_NOT_FOUND) ||
      opened == HRESULT_FROM_WIN32(ERROR_PATH_NOT_FOUND)) {
    throw Failure("no such file", opened);
  }
  Check(opened, "opening it as an image");

  ComPtr<IWICBitmapFrameDecode> frame;
  Check(decoder->GetFrame(0, &frame), "decoding");
  UINT width = 0, height = 0;
  Check(frame->GetSize(&width, &height), "decoding");
  CheckImageSize(width, height);
  ComPtr<IWICFormatConverter> converter;
  Check(factory->CreateFormatConverter(&converter), "creating a format converter");
  Check(converter->Initialize(frame.Get(), GUID_WICPixelFormat32bppBGRA, WICBitmapDitherTypeNone,
                              nullptr, 0, WICBitmapPaletteTypeCustom),
        "converting to 8 bits a channel");

  Image8 image(static_cast<int>(width), static_cast<int>(height));
  Check(converter->CopyPixels(nullptr, width * 4, width * height * 4, image(0, 0).data()),
        "decoding");
  for (Rgba8& pixel : image.Pixels()) std::swap(pixel[0], pixel[2]);
  return Upright(std::move(image), ExifOrientation(frame.Get()));
} catch (const Failure& failure) {
  throw OfFile(file, failure);
}

void EncodeWithWic(const std::filesystem::path& file, Image8 image) try {
  const ComScope com;
  const ComPtr<IWICImagingFactory> factory = WicFactory();
  ComPtr<IWICStream> stream;
  ComPtr<IWICBitmapEncoder> encoder;
  ComPtr<IWICBitmapFrameEncode> frame;
  Check(factory->CreateStream(&stream), "creating a stream");
  Check(stream->InitializeFromFilename(file.c_str(), GENERIC_WRITE), "creating it");
  Check(factory->CreateEncoder(GUID_ContainerFormatPng, nullptr, &encoder), "creating an encoder");
  Check(encoder->Initialize(stream.Get(), WICBitmapEncoderNoCache), "encoding");
  Check(encoder->CreateNewFrame(&frame, nullptr), "encoding");
  Check(frame->Initialize(nullptr), "encoding");

  const auto width = static_cast<UINT>(image.Width()), height = static_cast<UINT>(image.Height());
  WICPixelFormatGUID format = GUID_WICPixelFormat32bppBGRA;
  for (Rgba8& pixel : image.Pixels()) std::swap(pixel[0], pixel[2]);
  Check(frame->SetSize(width, height), "encoding");
  Check(frame->SetPixelFormat(&format), "encoding");
  Check(frame->WritePixels(height, width * 4, width * height * 4, image(0, 0).data()), "writing");
  Check(frame->Commit(), "writing");
  Check(encoder->Commit(), "writing");
} catch (const Failure& failure) {
  throw OfFile(file, failure);
}

}  // namespace LiquidGlass::detail
