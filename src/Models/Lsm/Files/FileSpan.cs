using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Lsm.Files;

/// <summary>Adjacent files of a run, valid until the run changes.</summary>
internal readonly record struct FileSpan(Run Run, int First, int End)
{
    public int Count => End - First;

    public KeyRange Range => Count == 0 ? KeyRange.Empty : new(Run.File(First).Range.Low, Run.File(End - 1).Range.High);

    public ScaledBytes Bytes
    {
        get
        {
            ScaledBytes bytes = ScaledBytes.Zero;
            for (int i = First; i < End; i++)
            {
                bytes += Run.File(i).Bytes;
            }

            return bytes;
        }
    }

    public bool IsAnyBusy
    {
        get
        {
            bool isBusy = false;
            for (int i = First; i < End; i++)
            {
                isBusy |= Run.File(i).IsBusy;
            }

            return isBusy;
        }
    }

    public void PrefetchFiles()
    {
        for (int i = First; i < End; i++)
        {
            Prefetch.Start(Run[i], SortedFile.OwnBytes);
        }
    }
}
