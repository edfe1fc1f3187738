; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; Blends two pixels, channel by channel.
define <4 x i8> @blend(<4 x i8> %front, <4 x i8> %back, <4 x i8> %alpha) {
  %f = zext <4 x i8> %front to <4 x i16>
  %b = zext <4 x i8> %back to <4 x i16>
  %a = zext <4 x i8> %alpha to <4 x i16>
  %rest = xor <4 x i16> %a, <i16 255, i16 255, i16 255, i16 255>
  %near = mul <4 x i16> %f, %a
  %far = mul <4 x i16> %b, %rest
  %sum = add <4 x i16> %near, %far
  %scaled = lshr <4 x i16> %sum, <i16 8, i16 8, i16 8, i16 8>
  %pixel = trunc <4 x i16> %scaled to <4 x i8>
  ret <4 x i8> %pixel
}
