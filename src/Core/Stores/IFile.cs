using IndexSim.Core.Units;

namespace IndexSim.Core;

public interface IFileSystem
{
    /// <summary>Whether <see cref="FileKind.Cold"/> files lie on a device of their own.</summary>
    bool HasColdDevice => false;

    /// <inheritdoc cref="DeviceSettings.IsRotational"/>
    bool IsRotational => false;

    IFile Create(FileKind kind = FileKind.Data);
}

public enum FileKind
{
    Data,

    /// <summary>A write-ahead log. It is never read, so the operating system's cache does not keep it.</summary>
    Log,

    /// <summary>Lies with the data but is never read, like a doublewrite buffer.</summary>
    Uncached,

    /// <summary>Data that seldom changes. It goes to the cold device, if there is one.</summary>
    Cold,
}

/// <summary>
/// A file with no contents. It grows as it is written, and each call notes its cost in <see cref="Steps"/>.
/// </summary>
public interface IFile
{
    /// <summary>Takes device space for the first <paramref name="length"/> bytes.</summary>
    void Extend(long length);

    void Read(long offset, int length);

    /// <summary>
    /// Reads a part that the miniature has shrunk, such as a whole node. It takes as long as the real one.
    /// </summary>
    void ReadAtFullSize(long offset, ScaledBytes length) => ReadShrunken(offset, (int)length.Whole);

    /// <summary>The same as <see cref="ReadAtFullSize"/>, with the miniature's length as a plain number.</summary>
    void ReadShrunken(long offset, int length);

    /// <summary>
    /// Like <see cref="ReadAtFullSize"/>, for a part of which every real file has one, such as its index. The operating
    /// system's cache keeps it for as long as it would keep the real one.
    /// </summary>
    void ReadMetadata(long offset, ScaledBytes length) => ReadAtFullSize(offset, length);

    /// <summary>One request. Without a cause, the bytes were counted when they entered a buffer.</summary>
    void Write(long offset, int length, Cause? cause);

    /// <summary>A slice of a long sequential read by a background thread.</summary>
    void ReadStream(long offset, int length);

    /// <summary>A slice of a long sequential write by a background thread. Slices start on page boundaries.</summary>
    void WriteStream(long offset, int length, Cause? cause);

    /// <summary>
    /// A small request that a background job makes once for a real file, such as a read of its footer. It takes time,
    /// but is too small to be counted. A miniature has as many files for fewer bytes, so it makes a share of one.
    /// </summary>
    void AccessOnce(IoKind kind) { }

    /// <summary>Makes what was written durable.</summary>
    void Sync();

    /// <summary>Frees and trims the file's space. The empty file can be used again.</summary>
    void Truncate();

    /// <summary>Says that a place is about to be used, so that the simulator can prefetch where it lies.</summary>
    void Expect(long offset) { }
}
