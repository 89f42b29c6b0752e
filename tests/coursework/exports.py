"""A class of three, in the forms in which the platforms export one. None is from a real service."""

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (501),Homework 10 (502),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,50.00,100.00,(read only)
"One, Student",4411,007,s1,A,,,
"Łwo, Student",4412,008,s2,A,,,
"Three, Student",4413,,,B,12.00,,
"Student, Test",9999,,0f3c,A,,,
"""
CANVAS_SPLIT = """\
LastName,FirstName,ID,SIS Login ID,Section,hw1 (501)
    Points Possible,,,,,100.00
One,Student,4411,s1,A,
Łwo,Student,4412,s2,A,
Student,Test,9999,0f3c,A,
"""
MOODLE = """\
"First name","Last name","ID number","Email address",Groups
Student,One,007,s1@example.org,
Student,Łwo,,s2@example.org,
Student,Three,009,s3@example.org,A
"""
WORKSHEET = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 55","Student One",s1@example.org,"Submitted for grading",,100.00,Yes,"1 May",-,"- Kept"
"Participant 56","Student Łwo",s2@example.org,"Submitted for grading - 2 days 1 hour late",,\
100.00,Yes,"4 May",-,
"Participant 57","Student Three",s3@example.org,"No submission - 3 days overdue",,100.00,Yes,-,-,
"""
GERMAN = """\
ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,"Kann geändert werden",\
"Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)"
Teilnehmer/in55,"Student One",s1@example.org,Abgegeben,,"30,00",Ja,"1. Mai",-
Teilnehmer/in56,"Student Łwo",s2@example.org,Abgegeben,,"30,00",Ja,"4. Mai",-
Teilnehmer/in57,"Student Three",s3@example.org,"Keine Abgabe",,"30,00",Ja,-,-
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Availability"
"One"\t"Student"\t"s1"\t"007"\t"Yes"
"Łwo"\t"Student"\t"s2"\t""\t"Yes"
"Three"\t"Student"\t"s3"\t"009"\t"Yes"
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator
#007,#s1,One,Student,s1@example.org,#
#008,#s2,Łwo,Student,s2@example.org,#
#009,#s3,Three,Student,s3@example.org,#
"""
