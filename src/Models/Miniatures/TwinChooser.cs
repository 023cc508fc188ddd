using IndexSim.Core;

namespace IndexSim.Models.Miniatures;

/// <summary>
/// Says which <see cref="RealPage"/> a call on one tree stands for. A transaction keeps its real number of rows, so
/// those would share the miniature's few pages far more often than they share the real ones.
/// </summary>
internal sealed class TwinChooser(StoreContext context) : Miniature(context)
{
    private readonly Steps _steps = context.Steps;
    private long _highestKey;
    private long _lastKey;
    private double _lastPosition;

    /// <summary>Where the last call fell among the twins, from 0 to 1.</summary>
    public double Position { get; private set; }

    /// <summary>The twin that the last call used, of a page that has as many as a leaf.</summary>
    public long Twin => (long)(Position * Scale.Factor);

    public void Choose(long key)
    {
        if (IsFullSize)
        {
            return;
        }

        // Keys that ascend stay in one real page for as long as they stay in one of the miniature's.
        if (key >= _highestKey)
        {
            _highestKey = key;
            Position = 0;
            return;
        }

        if (Key.SlotOf(key) != Key.SlotOf(_lastKey) + 1)
        {
            _lastPosition = Draw(key);
        }

        _lastKey = key;
        Position = _lastPosition;
    }

    // A hot key is in the same real page whenever it is drawn, and those that share a simulated key lie far apart.
    private double Draw(long key) =>
        _steps.IsScattered
            ? (Hash.Share(Hash.Mix((ulong)key)) + ((double)_steps.ScatteredKey / Scale.Factor)) % 1
            : Hash.Share(Hash.Mix(key, _steps.Turn));
}
