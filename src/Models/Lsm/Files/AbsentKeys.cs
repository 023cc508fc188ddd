using IndexSim.Core;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Files;

/// <summary>
/// Tells most keys that a file lacks in one memory access, where a search takes several. It only saves the simulator's
/// own time, and is no part of the model: that is <see cref="BloomFilter"/>.
/// </summary>
internal struct AbsentKeys
{
    // One hash into this many bits a key lets 6% of absent keys through.
    private const int BitsPerKey = 16;

    // A search in vain costs about as much as adding this many keys, so the bits are only set once they would have
    // paid.
    private const int KeysPerSearch = 32;

    private ulong[]? _words;

    // Their number is kept here too, so that a bit can be found before the array has been loaded.
    private long _bits;
    private int _vainSearches;
    private bool _isBuilt;

    public void Reset()
    {
        _vainSearches = 0;
        _isBuilt = false;
    }

    /// <summary>True only if the file surely lacks the key.</summary>
    public readonly bool Contains(long key)
    {
        if (!_isBuilt)
        {
            return false;
        }

        long bit = BitOf(key);
        return (_words![bit >> 6] & (1UL << (int)bit)) == 0;
    }

    public readonly void PrefetchBit(long key) => Prefetch.Item(_words, BitOf(key) >> 6);

    public void NoteVainSearch(SortedKeys file)
    {
        if (_isBuilt)
        {
            return;
        }

        _vainSearches++;
        if (_vainSearches <= file.Count / KeysPerSearch)
        {
            return;
        }

        _words ??= new ulong[(file.Keys.Length / (64 / BitsPerKey)) + 1];
        _bits = _words.Length * 64L;
        Array.Clear(_words);
        foreach (long key in file.Keys.AsSpan(0, file.Count))
        {
            long bit = BitOf(key);
            _words[bit >> 6] |= 1UL << (int)bit;
        }

        _isBuilt = true;
    }

    private readonly long BitOf(long key) => Hash.Below(Hash.Mix((ulong)key), _bits);
}
