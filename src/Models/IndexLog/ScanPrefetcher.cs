using IndexSim.Core;

namespace IndexSim.Models.IndexLog;

/// <summary>
/// WiscKey's range query (Lu et al., 2016): takes addresses from the index ahead of the caller, and reads their values
/// in parallel. A scan's length is unknown, so a batch is as long as the scan so far (assumed). The caller waits for
/// all of it.
/// </summary>
internal sealed class ScanPrefetcher(IIndex index, ValueLog log, Steps steps, int most)
{
    private readonly (long Key, Entry Entry)[] _rows = new (long, Entry)[most];
    private int _count;
    private int _place;
    private long _scanned;

    public void Reset()
    {
        _count = 0;
        _place = 0;
        _scanned = 0;
    }

    public bool Next(out long key, out Entry entry)
    {
        if (_place == _count)
        {
            ReadBatch();
        }

        if (_count == 0)
        {
            key = 0;
            entry = default;
            return false;
        }

        (key, entry) = _rows[_place];
        _place++;
        return true;
    }

    private void ReadBatch()
    {
        _count = 0;
        _place = 0;
        long wanted = Math.Clamp(_scanned, 1, most);
        while (_count < wanted && index.Next(out long key, out Entry address))
        {
            _rows[_count] = (key, address);
            _count++;
        }

        _scanned += _count;
        steps.BeginGroup();
        for (int row = 0; row < _count; row++)
        {
            _rows[row].Entry = log.Read(_rows[row].Entry.Tag);
        }

        steps.EndGroup();
    }
}
