using IndexSim.Core;
using IndexSim.Models.Shared.Checkpointing;

namespace IndexSim.Models.Fractal;

/// <summary>
/// Writes every node that was dirty when a checkpoint began, as fast as its threads can, then frees the old blocks and
/// log.
/// </summary>
internal sealed class NodeCheckpointer : IStorePart
{
    private readonly NodeCache _nodes;
    private readonly Store _store;
    private readonly CheckpointSchedule _schedule;
    private readonly Queue<FractalNode> _due = new();

    private int _writing;

    public NodeCheckpointer(NodeCache nodes)
    {
        _nodes = nodes;
        _store = nodes.Store;
        StoreContext context = _store.Context;
        Duration interval = nodes.Settings.CheckpointInterval;
        _schedule = new CheckpointSchedule(
            _store,
            nodes.Settings.LogSizeFor(context.Data),
            interval > Duration.Zero ? interval : null
        );
        for (int thread = 0; thread < nodes.Settings.CheckpointThreads; thread++)
        {
            context.Background.Add(new Writer(this));
        }
    }

    public long OldestUnsaved => _schedule.OldestUnsaved;

    public long WriteCycle => _schedule.WriteCycle;

    public void Commit() => _schedule.Commit();

    public void EndLoad(bool compact) => _schedule.Request();

    private void Begin()
    {
        _schedule.Begin();
        _nodes.Blocks.BeginCheckpoint();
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
        if (_schedule is { IsWanted: true, IsRunning: false })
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
        if (!_schedule.IsRunning || _writing > 0)
        {
            return false;
        }

        _nodes.Blocks.File.Sync();
        _nodes.Blocks.EndCheckpoint();
        _schedule.End();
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
            if (_isWriting)
            {
                owner._writing--;
            }

            _isWriting = owner.WriteNext();
            if (!_isWriting)
            {
                return owner.TryEnd();
            }

            owner._writing++;
            return true;
        }
    }
}
