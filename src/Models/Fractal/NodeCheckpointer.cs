using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// Writes every node that was dirty when a checkpoint began, as fast as its threads can, then frees the old blocks and
/// log.
/// </summary>
internal sealed class NodeCheckpointer : IStorePart
{
    private readonly NodeCache _nodes;
    private readonly Store _store;
    private readonly long _logSize;
    private readonly Queue<FractalNode> _due = new();
    private long _startedAt;
    private int _writing;
    private bool _isWanted;
    private bool _isRunning;

    public NodeCheckpointer(NodeCache nodes)
    {
        _nodes = nodes;
        _store = nodes.Store;
        StoreContext context = _store.Context;
        _logSize = context.Scale.Shrink(nodes.Settings.LogSizeFor(context.Data));
        for (int thread = 0; thread < nodes.Settings.CheckpointThreads; thread++)
        {
            context.Background.Add(new Writer(this));
        }

        if (nodes.Settings.CheckpointInterval.Nanoseconds > 0)
        {
            context.Background.Every(context.Scale.Shrink(nodes.Settings.CheckpointInterval), Request);
        }
    }

    public long OldestUnsaved { get; private set; }

    public long WriteCycle => _store.Settings.Wal ? _logSize : 0;

    public void Commit()
    {
        if (_store.Log.Position - _startedAt >= _logSize)
        {
            Request();
        }
    }

    public void EndLoad(bool compact) => Request();

    private void Request()
    {
        _isWanted = true;
        _store.Context.Background.Wake();
    }

    private void Begin()
    {
        _isWanted = false;
        _isRunning = true;
        _startedAt = _store.Log.Position;
        _nodes.File.BeginCheckpoint();
        foreach (FractalNode node in _nodes.Changed)
        {
            node.IsPending = node.IsDirty;
            node.IsDirty = false;
            node.IsListed = false;
            _due.Enqueue(node);
        }

        _nodes.Changed.Clear();
        _store.Context.Background.Wake();
    }

    private bool WriteNext()
    {
        if (!_isRunning && _isWanted)
        {
            Begin();
        }

        while (_due.TryDequeue(out FractalNode? node))
        {
            if (node.IsPending)
            {
                _nodes.Write(node, Cause.Checkpoint);
                return true;
            }
        }

        return false;
    }

    private bool TryEnd()
    {
        if (!_isRunning || _writing > 0)
        {
            return false;
        }

        _nodes.File.File.Sync();
        _nodes.File.EndCheckpoint();
        _isRunning = false;
        OldestUnsaved = _startedAt;
        _store.TrimLog();
        return true;
    }

    // A write has taken its time only when its thread is called again, so the last thread to come back ends the
    // checkpoint.
    private sealed class Writer(NodeCheckpointer owner) : IWorker
    {
        private bool _isWriting;

        public string Pool => "checkpoint";

        public bool Work()
        {
            owner._writing -= _isWriting ? 1 : 0;
            _isWriting = owner.WriteNext();
            owner._writing += _isWriting ? 1 : 0;
            return _isWriting || owner.TryEnd();
        }
    }
}
