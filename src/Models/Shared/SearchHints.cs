using IndexSim.Core;

namespace IndexSim.Models.Shared;

/// <summary>
/// The places at which a prefetcher found a batch of keys, so that the real searches need not find them again. The
/// index may have changed meanwhile, so a search checks its hint, with <see cref="KeySearch.IsPlace"/>.
/// </summary>
internal sealed class SearchHints
{
    private long[] _keys = [];
    private int[] _places = [];
    private int _width;
    private int _count;

    // The real searches come in the batch's order, so the keys before this one have had theirs.
    private int _next;

    /// <summary>The places of the key with this number in the batch.</summary>
    public Span<int> this[int number] => _places.AsSpan(number * _width, _width);

    /// <summary>Starts a batch of at most so many keys, each with so many places.</summary>
    public void Begin(int keys, int placesEach)
    {
        Arrays.Reserve(ref _keys, keys);
        Arrays.Reserve(ref _places, keys * placesEach);
        _width = placesEach;
        _count = 0;
        _next = 0;
    }

    /// <summary>Returns the key's number in the batch.</summary>
    public int Add(long key)
    {
        _keys[_count] = key;
        return _count++;
    }

    /// <summary>A key's places, or none if it is not among those still to come.</summary>
    public ReadOnlySpan<int> Take(long key)
    {
        for (int number = _next; number < _count; number++)
        {
            if (_keys[number] == key)
            {
                _next = number + 1;
                return this[number];
            }
        }

        return [];
    }
}
