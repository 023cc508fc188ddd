using IndexSim.Core;

namespace IndexSim.Models.IndexLog;

/// <summary>
/// ForestDB's compaction: walks the trie in key order, copies every live record and node to a new log, and then deletes
/// the old one. It is taken to read the old log once, in order, as the copying goes. New writes go straight to the new
/// log, where ForestDB copies them a second time, and leaves are not repacked.
/// </summary>
internal sealed class TrieCompactor(TrieIndex index, ValueLog log, Steps steps) : IWorker
{
    // Records copied between two looks at the clock.
    private const int Batch = 32;

    private readonly ChunkTrie _trie = index.Trie;
    private readonly List<ValueSegment> _victims = [];
    private readonly TriePath _path = new();
    private long _nextKey;
    private bool _isCopied;
    private double _readPerCopied;
    private double _unread;
    private int _reading;
    private long _offset;

    public string Pool => "logGc";

    public bool Work()
    {
        if (_victims.Count == 0)
        {
            return Start();
        }

        if (_reading < _victims.Count && (_isCopied || _unread > 0))
        {
            return ReadSlice();
        }

        if (_isCopied)
        {
            Finish();
        }
        else
        {
            CopyBatch();
        }

        return true;
    }

    private bool Start()
    {
        if (!log.TakeAll(_victims))
        {
            return false;
        }

        double bytes = 0;
        double live = 1;
        foreach (ValueSegment victim in _victims)
        {
            bytes += victim.Bytes;
            live += victim.LiveBytes;
        }

        _nextKey = 0;
        _isCopied = false;
        _readPerCopied = bytes / live;
        _unread = 0;
        _reading = 0;
        _offset = 0;
        return true;
    }

    private bool ReadSlice()
    {
        ValueSegment victim = _victims[_reading];
        if (!victim.IsOnDevice)
        {
            return false;
        }

        int length = (int)Math.Min(steps.Slice, victim.Bytes - _offset);
        victim.File.ReadStream(_offset, length);
        _unread -= length;
        _offset += length;
        if (_offset == victim.Bytes)
        {
            _reading++;
            _offset = 0;
        }

        return true;
    }

    // Writers change the trie between batches, so each starts from a key.
    private void CopyBatch()
    {
        long before = log.BytesAppended;
        TrieNode? changed = null;
        _trie.Seek(_nextKey, _path, isCharged: false);
        for (int row = 0; row < Batch && _trie.Settle(_path, isCharged: false); row++)
        {
            _nextKey = _path.Key + 1;
            if (log.IsInVictim(_path.Entry.Tag))
            {
                _path.Entry = new Entry(LogIndex.AddressSize, log.Move(_path.Entry.Tag));
                if (changed != _path.Node)
                {
                    _trie.Change(_path);
                    changed = _path.Node;
                }
            }

            _path.Place++;
        }

        _isCopied = !_trie.Settle(_path, isCharged: false);
        _trie.WriteChanged(isCopy: true, open: _path);
        _unread += (log.BytesAppended - before) * _readPerCopied;
    }

    private void Finish()
    {
        _trie.ChangeNodesInVictims();
        _trie.WriteChanged(isCopy: true);
        foreach (ValueSegment victim in _victims)
        {
            log.Delete(victim);
        }

        _victims.Clear();
        steps.Watcher?.Invoke(
            new Picture("compaction copies the live records to a new log, in key order", [.. index.Draw(), log.Draw()])
        );
    }
}
