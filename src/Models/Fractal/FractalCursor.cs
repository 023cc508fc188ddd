using IndexSim.Core;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Fractal;

/// <summary>
/// A place in one leaf and in each buffer above it. Of two entries for a key, the one nearer the root is newer.
/// </summary>
internal sealed class FractalCursor(NodeCache nodes)
{
    private readonly Steps _steps = nodes.Store.Context.Steps;
    private (SortedKeys Keys, int Place)[] _path = [];
    private int _length;
    private FractalNode _root = null!;
    private FractalNode _leaf = null!;
    private int _basement;

    // The lowest key of the next leaf.
    private long? _end;

    // Messages are applied to a basement node, so that is read even if a buffer has the key.
    public void Seek(FractalNode root, long key)
    {
        _root = root;
        _leaf = root;
        _length = 0;
        _end = null;
        _basement = -1;
        Arrays.Reserve(ref _path, root.Level + 1);
        _steps.Compare(root.Tree.MissingComparisons);
        while (_leaf.Level > 0)
        {
            int child = _leaf.ChildFor(key);
            _steps.Search(_leaf.Count);
            if (child + 1 < _leaf.Count)
            {
                _end = _leaf.Keys[child + 1];
            }

            if (_leaf.Buffers[child] is { Count: > 0 } buffer)
            {
                nodes.Read(_leaf, child);
                Enter(buffer, key);
            }
            else if (_leaf.IsWhole)
            {
                nodes.Read(_leaf, child);
            }

            nodes.TouchNeighbours(_leaf, child);
            _leaf = _leaf.Children[child];
        }

        Enter(_leaf, key);
        ReadBasement();
    }

    public bool Get(FractalNode root, long key, out Entry entry)
    {
        Seek(root, key);
        foreach ((SortedKeys keys, int place) in _path.AsSpan(0, _length))
        {
            if (keys.HasAt(place, key))
            {
                entry = keys.Entries[place];
                return !entry.IsTombstone;
            }
        }

        entry = default;
        return false;
    }

    public bool Next(out long key, out Entry entry)
    {
        while (true)
        {
            if (FindLowest(out key, out entry))
            {
                ReadBasement();
                Pass(key);
                if (!entry.IsTombstone)
                {
                    return true;
                }
            }
            else if (_end is { } next)
            {
                Seek(_root, next);
            }
            else
            {
                return false;
            }
        }
    }

    private void Enter(SortedKeys keys, long key)
    {
        _steps.Search((long)(keys.Count * nodes.Miniature.NodeShrinkage));
        _path[_length] = (keys, keys.LowerBound(key));
        _length++;
    }

    private bool FindLowest(out long key, out Entry entry)
    {
        bool found = false;
        key = 0;
        entry = default;
        foreach ((SortedKeys keys, int place) in _path.AsSpan(0, _length))
        {
            if (place < keys.Count && (!found || keys.Keys[place] < key))
            {
                found = true;
                key = keys.Keys[place];
                entry = keys.Entries[place];
            }
        }

        return found && (_end is not { } end || key < end);
    }

    // Rows cost no comparisons. Each message costs a search of the basement node that it is applied to.
    private void Pass(long key)
    {
        foreach (ref (SortedKeys Keys, int Place) source in _path.AsSpan(0, _length))
        {
            if (!source.Keys.HasAt(source.Place, key))
            {
                continue;
            }

            bool hasOlderMessages = source.Keys.HasAt(source.Place + 1, key);
            source.Place = hasOlderMessages ? source.Keys.LowerBound(key + 1) : source.Place + 1;
            if (source.Keys != _leaf)
            {
                _steps.Search(RowsPerBasement());
            }
        }
    }

    private long RowsPerBasement()
    {
        long basementSize = nodes.Settings.BasementSize;
        return _leaf.Count * basementSize / Math.Max(_leaf.Bytes, basementSize);
    }

    private void ReadBasement()
    {
        int basement = _leaf.IsWhole ? 0 : _leaf.BasementAt(_path[_length - 1].Place);
        if (basement != _basement)
        {
            _basement = basement;
            nodes.Read(_leaf, basement);
        }
    }
}
