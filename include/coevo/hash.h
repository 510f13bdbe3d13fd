/* Hashes for checksums and look-ups. They are part of the results format, so they never change,
 * and they guard against accidents, not against an adversary. */
#ifndef COEVO_HASH_H
#define COEVO_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The finaliser of SplitMix64 (Steele, Lea and Flood 2014): a bijection that spreads every bit. */
static inline uint64_t coevo_hash_mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* 64-bit FNV-1a. */
static inline uint64_t coevo_hash_text(const char *text)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001B3U;
    return hash;
}

/* Continues `hash` over some bytes and their count. */
static inline uint64_t coevo_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    uint64_t word;
    size_t at = 0;
    for (; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, (const char *)bytes + at, sizeof word);
        hash = coevo_hash_mix(hash + word + at);
    }
    for (word = 0; at < size; at++)
        word = word << 8 | ((const unsigned char *)bytes)[at];
    return coevo_hash_mix(coevo_hash_mix(hash + word) + size);
}

#endif
